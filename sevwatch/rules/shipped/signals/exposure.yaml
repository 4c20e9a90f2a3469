# Private data is in front of the wrong people.
words:
  another_customer: [someone else, another|other|different customer|user|client|patient|person|people|passenger]
  private_detail: [data, details, information, records, address, invoice, account, order, booking, statement,
    files, messages, photos, card, name, salary, salaries, payslip, password]
  exposure_hint:
    - <another_customer>|stranger|not-mine|each-other|wrong-person|wrong-recipient
    - anyone|everyone ~3 see|read|open|download|view
    - leak|expose|public|publicly|breach|disclose|without-logging|without-a-password|indexed
    - autre|autres|fuite|publiques|otro|otra|otros|filtracion|filtrados|expuestos|outro|outra|outros
    - vazamento|vazaram|vazados|expostos|anderen|anderer|fremde|fremden|datenleck|offentlich

signals:
  exposed_data:
    description: Private data is in front of the wrong people.
    patterns:
      - see|seeing|sent-me|showing|shows|received ~2 <another_customer> ~2 <private_detail>
      - <my>|customer|patient ~2 <private_detail> ~3 leaked|exposed|publicly
      - leaked|leaking|exposed|exposing <my>|customer|patient ~2 <private_detail>
      - <private_detail> ~3 without logging-in|a-password|a-login
      - can see each other ~2 <private_detail>
      - donnees|factures|compte ~2 autre client|personne
      - datos|facturas|cuenta de otro|otra cliente|persona|usuario
      - dados|faturas|conta de outro|outra cliente|pessoa|usuario
      - daten|rechnungen ~1 anderer|anderen|fremder kunden
    unless_anywhere: [<taken_back>]
    encoder: {kind: exposure, with_wording: 0.1, hints: [<exposure_hint>], with_hints: 0.8}

  possible_exposure:
    description: Some signs of a leak, or a report that the customer is unsure of.
    includes: [exposed_data]
    even_if: [uncertain]
    unless_anywhere: [<taken_back>]
    encoder: {kind: exposure, alone: 0.1}
