# Somebody else is in the customer's account.
words:
  own_account: [account, profile, inbox, mailbox, email, workspace, channel, login]
  takeover_hint:
    - <hacking_word>|<disowning>|steal|take-over|took-control|phished|sim-swap
    - password|email|number|2fa|credentials ~3 changed|replaced|swapped
    - another|different|foreign ~1 country|email|address|number|device
    - vole|volee|usurpe|robaron|robada|robado|roubaram|roubada|clonaram|gestohlen|geklaut|ubernommen

signals:
  account_takeover:
    description: Somebody else got in, changed the way in, or is acting as the customer.
    patterns:
      - <my> ~2 <own_account> ~4 hacked|compromised|hijacked|stolen|taken-over
      - hacked|hijacked|stole|stolen|took-over|taken-over ~1 <my> ~2 <own_account>
      - account ~6 <is> hacked
      - hacked|hijacked|compromised account
      - <unnamed_person> ~2 hacked|hacking
      - i ~2 <is> hacked
      - <unnamed_person> ~3 changed|=reset|swapped|replaced <my>|the ~2 password|email|2fa|phone-number
      - <unnamed_person> ~3 logged|logging|signed|got|broke|hacked in|into|onto ~1 <my> ~2 <own_account>
      - <unnamed_person> ~3 accessed|accessing|using|controls|access-to <my> ~2 <own_account>
      - login|sign-in from ~2 country ~3 never
      - login|sign-in from ~1 unknown|foreign country
      - compte ~3 pirate|hacke|vole
      - pirate|hacke|vole mon|notre compte
      - cuenta ~3 hackeada|robada|pirateada
      - hackearon|robaron|hackeado ~1 mi|la|nuestra cuenta
      - conta ~3 hackeada|invadida|roubada
      - hackearam|invadiram|roubaram ~1 minha|nossa conta
      - konto|account ~4 gehackt|gekapert
    unless_anywhere: [<taken_back>]
    encoder: {kind: takeover, with_wording: 0.1, hints: [<takeover_hint>], with_hints: 0.8}

  possible_takeover:
    description: Some signs of a takeover, or a report that the customer is unsure of.
    includes: [account_takeover]
    patterns:
      - strange|suspicious|unfamiliar|unauthorized|unknown ~1 login|sign-in
      - <hacking_word> yes
    even_if: [uncertain]
    unless_anywhere: [<taken_back>]
    encoder: {kind: takeover, alone: 0.1}
