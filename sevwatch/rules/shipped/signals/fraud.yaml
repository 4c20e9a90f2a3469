# Somebody else is using the customer's money or identity.
words:
  money_moved: [charge, payment, transaction, purchase, withdrawal, transfer, debit]
  fraud_hint:
    - <disowning>|<hacking_word>|fraud|fraudulent|fraudulently|steal|theft|scammed|cloned|skimmed|forged
    - drained|emptied|impersonate|pretending|posing|in-my-name|my-identity
    - fraude|frauduleux|frauduleuse|frauduleuses|usurpation|usurpe|vole|volee|escroc|clonaron|clonada|robaron
    - fraudulentos|fraudulentas|suplantacion|vaciaron|clonaram|clonado|golpista|roubaram|betrug|betruger
    - missbraucht|leergeraumt|gestohlen|geklaut|identitatsdiebstahl

signals:
  fraud:
    description: Disowned spending, diverted payouts, scams or identity theft.
    patterns:
      - fraudulent ~1 <money_moved>
      - <money_moved> ~5 i did not make
      - <unnamed_person> ~3 used|using|cloned|skimmed|emptied|drained|spending <my> ~3 card|identity|balance|wallet
      - <my> ~2 card|identity ~3 cloned|skimmed
      - <my> identity ~3 stolen
      - paiements|achats|operations|retraits|virements ~2 frauduleux|frauduleuses
      - cargos|compras|movimientos|transacoes ~2 fraudulentos|fraudulentas
      - clonaron|clonaram ~1 tarjeta|cartao
      - karte|kreditkarte ~4 missbraucht
    excluding:
      - fraudulent ~2 <thing_named>
    unless_anywhere: [<taken_back>]
    encoder: {kind: fraud, with_wording: 0.1, hints: [<fraud_hint>], with_hints: 0.8}

  possible_fraud:
    description: Some signs of fraud, or a report that the customer is unsure of.
    includes: [fraud]
    patterns:
      - unauthorized ~1 <money_moved>
      - not recognize this|these|that|those|a|the ~1 <money_moved>
      - i did not make this|these|that|those ~1 <money_moved>
    even_if: [uncertain]
    unless_anywhere: [<taken_back>]
    encoder: {kind: fraud, alone: 0.1}
