# An intruder, malware or extortion in a company's systems.
words:
  company_system: [server, system, network, site, website, database, store, shop, cluster, infrastructure]
  breach_hint:
    - <hacking_word>|<disowning>|breach|intrusion|attack|infect|inject|deface|exfiltrate|steal
    - ransom|ransomware|malware|virus|trojan|keylogger|backdoor|webshell|skimmer|miner|encrypt|extortion|bitcoin
    - rancon|rancongiciel|chiffres|cyberattaque|attaque|rescate|cifrados|ciberataque|ataque|resgate
    - criptografados|losegeld|verschlusselt|cyberangriff|angreifer|schadsoftware|trojaner

signals:
  security_breach:
    description: Intrusion, malware, extortion or defacement.
    patterns:
      - security breach
      - we ~2 <is> ~1 hacked|breached|compromised
      - <my> ~2 <company_system> ~3 hacked|breached|compromised|defaced
      - hacked|breached|defaced ~1 <my> ~2 <company_system>
      - hit|infected|attacked|encrypted|locked by|with ~1 ransomware
      - ransomware ~2 encrypted|locked|hit|attack|infected
      - serveur|site|reseau|nous ~3 pirate|pirates
      - hackearon|hackeado ~2 servidor|web|sistema|red
      - servidor|web|site|sistema ~3 hackeado|hackeada|invadido
      - hackearam|invadiram ~2 servidor|site|sistema|rede
      - server|webseite|netzwerk|wir ~4 gehackt
    together:
      - {all: [files|servers ~3 encrypted, ransom|bitcoin], even_if: [cited]}
    excluding:
      - breach|ransomware ~1 <thing_named>
    unless_anywhere: [<taken_back>]
    encoder: {kind: breach, with_wording: 0.1, hints: [<breach_hint>], with_hints: 0.8}

  possible_breach:
    description: Some signs of an intrusion, or a report that the customer is unsure of.
    includes: [security_breach]
    patterns: [keylogger|backdoor|webshell|rootkit]
    even_if: [uncertain]
    unless_anywhere: [<taken_back>]
    encoder: {kind: breach, alone: 0.1}
