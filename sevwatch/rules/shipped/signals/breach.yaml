# An attacker is in the customer's systems, or in yours.
words:
  system: [system, server, network, database, website, site, computer, laptop, infrastructure, environment,
    repo, repository, cluster, domain, camera, store, shop, machine, instance, router, node, host, homepage,
    cdn, firewall, vpn, pipeline, runner, checkout, installer, package, firmware, plugin, terminal, =pc,
    production, backend, console, cloud, bucket, vm, container, share, workstation, =nas, desktop, printer,
    kiosk, switch, hypervisor, extension, theme, rack, modem, gateway, platform, tenant, app, portal, sdk,
    library, image, registry, mailserver, controller, plc, scada, video, cctv, build machines]
  attack_tool: [ransomware, webshell, web shell, backdoor, keylogger, rootkit, cryptominer, miner, xmrig,
    reverse shell, remote shell, skimmer, malware, trojan, spyware, botnet, infostealer, stealer, worm,
    cobalt strike, mimikatz, command and control, c2, beaconing, malicious, obfuscated, infected,
    mining crypto, mining monero, mining bitcoin, crypto mining, cryptomining, virus on, virus in,
    cryptojacking, rat installed, sniffer, implant, exploit, zero day, 0day, payload, fake update,
    fake browser, dropper, phishing page, phishing kit, phishing pages, memory scraper, ram scraper,
    remote control software, remote access tool, encryptor, wiper, postinstall]
  planted_tool: [webshell, web shell, rootkit, keylogger, backdoor, cryptominer, reverse shell, card skimmer]
  attack:
    - exploited|exploiting|exfiltrate|exfiltration|intrusion
    - infiltrated|tampered|injected|ddos|poisoned|backdoored
    - sql|code|command|script injection
    - remote code execution
    - run|execute ~2 commands|arbitrary|any-code
    - privilege escalation
    - lateral movement
    - moving laterally|between
    - credential stuffing
    - brute force
    - bypass ~2 login|authentication|auth|2fa|mfa|password
    - log|sign in as any|anyone
    - any|blank|empty|wrong password ~2 works|accepted|lets
    - union select|all
    - xss|csrf|rce|ssrf|sqli|path-traversal|lfi|idor|magecart|man-in-the-middle|mitm|wiretap
    - mirroring|intercepting|sniffing ~2 traffic|data|passwords|credentials|cards|calls|emails
    - harvesting|scraping|capturing ~2 traffic|data|passwords|credentials|cards|calls|emails
    - lost control of
    - opened ports
    - way|back-door into
    - plugged into ~2 switch|network|router
    - lock ~2 drilled|forced|picked
    - forge|forged|mint ~2 token|session|cookie|signature
    - security|privacy incident
    - get|log|sign into|in-to|in-as any ~1 account|user
    - read|download|access|write|overwrite|delete any ~1 file|account|record|database
    - password ~2 blank|empty ~4 in|works
    - credential|password|lsass dumping|spraying|theft
    - cards ~3 misused|cloned|stolen|compromised|defrauded ~5 after
    - rogue|malicious ~1 app|extension|integration|plugin|script|user|admin
  extortion:
    - demand|asking|asks|want|wants|pay|send ~4 bitcoin|btc|monero|xmr
    - threaten ~3 publish|release|leak|sell|post
    - or they|he will ~1 publish|release|leak|sell|delete
    - to stay|keep quiet|silent
    - selling|sells|for-sale|auctioning|offering ~4 access|database|dump|credentials|logins
    - we|you have <number> hours|days
    - network|data|files|systems|company ~2 belong to them|us
    - countdown|onion|lockbit|demands|taunting
    - they|he|we ~2 taken|stolen|copied|downloaded|have our|your|their ~2 database|data|files|records
    - they|he|we ~2 taken|stolen|copied|downloaded|have our|your|their ~2 source-code
    - sample ~3 our|your ~2 data|database|records
    - ransom|extort|extortion|blackmail|decryptor
    - pay|buy|bitcoin|btc ~6 decrypt|decryption
    - read-me|readme to recover|restore|decrypt
  files_locked:
    - file|document|share|drive|everything|folder|server ~6 encrypted|renamed|scrambled
    - file ~8 end|ending in|with
    - <unfamiliar>|new extension
    - readme|text-file|txt|note ~3 every|each folder|directory
    - <unfamiliar>|different|funny extension
    - note|message ~2 left|behind
    - wallpaper|background|desktop ~3 message|note|skull
    - locked|encrypted|crypt|enc|lock extension
    - readme|note|message ~3 asking|demanding|telling ~2 pay
  defaced:
    - <system>|page ~5 redirect|sent|taken|forwarded to ~3 <spam>|<unfamiliar>|fake|copies|adult|another-site
    - visitors|customers|staff|users|links ~5 redirect|sent|taken|forwarded to ~3 <spam>|<unfamiliar>|fake
    - visitors|customers|staff|users|links ~5 redirect|sent|taken|forwarded to ~3 copies|adult|another-site
    - <system>|page ~4 shows|showing|displays ~4 <spam>|skull|flag|political|adult|propaganda
    - <system>|page ~4 replaced|serving|full-of ~4 <spam>|skull|flag|political|adult|propaganda
    - owned|pwned|defaced by
    - dns|nameserver|mx-record ~4 changed|pointing|pointed|points|altered
    - notification|push|banner|message|email ~6 telegram|we-control|we-own|we-have-your
    - hash|checksum|signature ~4 not-match|different|differs|changed|mismatch
    - visitors|customers|users|shoppers|traffic ~8 redirected|bounced|diverted
    - download ~2 exe|executable|apk
    - screens|kiosks|signs ~5 showing|playing|printing|spitting ~4 <spam>|political|message|page|video
    - displays|printers|tvs ~5 showing|playing|printing|spitting ~4 <spam>|political|message|page|video
    - from your real|own|genuine|official ~1 address|domain|server|account|number
    - <system>|page ~2 redirect ~3 <spam>|<unfamiliar>|adult|fake|another-site|a-site
    - mx|dns record ~2 repointed
  privileged:
    - root|superuser|sudo|domain-admin|global-admin|ssh
    - authorized-keys|cron|crontab|scheduled-task|iam|rdp|php
    - private|signing|secret|master|cloud|aws|api|deploy key
    - admin|administrator|support|staff|service ~1 account|login|console|panel|user|credentials|tool
    - script|workflow|binary|process|executable|commit|release|javascript
    - secrets|config-and-passwords
    - oauth|session|access|admin ~1 token|cookie
    - hash|hashes|hypervisor|dkim|management-port
    - management-vpn|remote-management|support-tool|central-console|command-window
  covering_tracks:
    - logging|logs|antivirus|edr|monitoring ~4 disabled|switched-off|turned-off|cleared|wiped|deleted
    - audit-trail|cloudtrail|alerts|defender ~4 disabled|switched-off|turned-off|cleared|wiped|deleted
    - clearing|cleared|wiping|wiped|disabled|disabling|deleting ~2 logs|logging|antivirus|audit
    - turned|switched off logging|logs|auditing
  siphoning:
    - send ~8 <unfamiliar>|outside|external|foreign|offshore ~1 host|server|address|ip
    - send ~8 <unfamiliar>|outside|external|foreign|offshore ~1 domain|site|url|endpoint
    - post ~8 <unfamiliar>|outside|external|foreign|offshore ~1 host|server|address|ip
    - post ~8 <unfamiliar>|outside|external|foreign|offshore ~1 domain|site|url|endpoint
    - upload ~8 <unfamiliar>|outside|external|foreign|offshore ~1 host|server|address|ip
    - upload ~8 <unfamiliar>|outside|external|foreign|offshore ~1 domain|site|url|endpoint
    - go ~8 <unfamiliar>|outside|external|foreign|offshore ~1 host|server|address|ip|domain|site|url|endpoint
    - copy ~8 <unfamiliar>|outside|external|foreign|offshore ~1 host|server|address|ip
    - copy ~8 <unfamiliar>|outside|external|foreign|offshore ~1 domain|site|url|endpoint
    - stream|connect|talk|transfer|traffic|forward ~8 <unfamiliar>|outside|external|foreign|offshore ~1 host
    - stream|connect|talk ~8 <unfamiliar> ~1 server|address|ip|domain|site|url|endpoint
    - transfer|traffic|forward ~8 <unfamiliar> ~1 server|address|ip|domain|site|url|endpoint
    - stream|connect|talk ~8 outside|external|foreign|offshore ~1 server|address|ip|domain|site|url|endpoint
    - transfer|traffic|forward ~8 outside|external|foreign|offshore ~1 server|address|ip
    - transfer|traffic|forward ~8 outside|external|foreign|offshore ~1 domain|site|url|endpoint
    - outbound|egress ~1 traffic|transfer|connection
    - export|download|dump|pull|copy ~3 whole|entire|full|all ~2 database|table|customer|records|repo
    - send|post|capture|steal|harvest|copy|record ~6 card-fields|card-details|card-numbers|keystrokes
    - send|post|capture|steal|harvest|copy|record ~6 passwords|credentials|secrets
    - clone|cloning|copying ~4 repositories|database|source-code|mailboxes
    - downloading|pulling|dumping|exporting ~4 repositories|database|source-code|mailboxes
    - table|database|hashes ~2 pulled|dumped|exfiltrated|copied
    - send|post|steal ~3 cookies|tokens|keys
    - copying it|them out
    - upload|ship|send ~3 aws|keystrokes|ssh-keys|env|wallets
    - copied|sent|moved out ~1 <large_number>
    - steal ~3 wallet|keys|files
    - write|log ~2 password to
    - uploaded to mega
    - reading every|all ~1 mailbox|email|message
  inside:
    - <stranger>|they|he ~4 inside|in|into|on <my>|your|the ~2 <system>
    - <stranger> ~4 =has|using|used|got|stole|obtained ~3 key|token|credentials|access|shell|root
    - <stranger> ~3 running|ran|created|installed|uploaded|pushed
    - <stranger> ~3 published|unlocking|deployed|spun|using|reading
    - key|token|credentials|secret ~3 being-used|been-used|stolen|abused|in-use
    - <stranger>|they|he ~3 logged|got|broke|connected|remoted in|into|to <my>|your ~2 <system>
    - <stranger>|they|he ~3 tunnelled|tunneled|joining|minting|pulling|listening|harvesting
    - outside|external|unknown|foreign session|connection|login|actor
    - hidden|rogue|secret|extra ~1 account|user|layer|admin|process|service
    - full control of
    - bought ~1 access
    - credentials|keys|passwords ~5 used against
    - auth|login ~1 module|code|script|page ~3 modified|altered|patched
    - root|admin user|account created
    - <stranger> ~3 moving|controlling|typing|copying|planted
    - <stranger> is|are inside
    - <stranger>|they ~1 move|speak|talk ~3 cameras|speaker
  forensic: [edr, siem, soc, waf, ids, crowdstrike, defender, guardduty, cloudtrail, audit log, access log,
    auth log, forensic, ioc, indicators, domain controller, active directory, blacklisted, blocklisted,
    deceptive, safe browsing, abuse report, abuse complaint, paste site, pastebin, dark web, vulnerability,
    vulnerable, exploit, ips, ip addresses, payment page, checkout page, gpu instances, instances, sitemap,
    wallpaper, extension, powershell, base64, curl, wget, outbound, endpoint, firewall, credentials, hashes,
    api key, access key, secret key, tokens, passwords, cookies, kubeconfig, service account]
  abuse: [misused, abused, stolen, planted, implanted, hidden, smuggled, spoofed, forged, hijacked, bypassed,
    dumped, dumping, harvested, scraped, spamming, spam messages, spam emails, pharma, flooding, pumping out,
    spun up, mining, scanning, probing, impersonating, tampering, escalated, sabotage, sabotaged, taunting,
    threatening, extra javascript, extra script, extra code, injected, rogue, illicit, unauthorized,
    compromise, compromised, breach, breached, leaked, fake, bogus]
  breach_named:
    - security|data|network|system breach
    - hacked|cyberattack|cyber-attack|account-takeover
    - unauthorized ~1 access|<sign_in>|entry
    - ransom note|demand
    - ransomware attack|infection|hit|encrypted|on|has|is
  hack_idiom:
    - hacked ~2 together
    - hacked up|off|away|around|at
    - compromised on|with
    - breach of ~2 contract|sla|terms|warranty|agreement|trust|policy|promise|duty
    - sla|contract|warranty|policy|limit|threshold|quota ~2 breach
    - quality|design|performance|comfort|taste|integrity|immune|seal|packaging ~2 compromised
    - breach|ransomware|malware|takeover|intrusion|access ~1 <paperwork>
    - <relative>|cat|dog ~2 hijacked|hacked my|the|our
    - hijacked ~2 thread|meeting|conversation|scroll|shortcut|focus
    - student|ethical|growth hacker
    - 401|403 unauthorized
    - i|we hacked
    - squirrel|whale|humpback|water ~2 breach
    - intruder alarm|detected|alert
    - breach|ransomware|attack|incident drill|exercise
    - hack day|week|night
    - dirty|quick|ugly|wall|life|neat hack
    - in breach of
    - stomach|flu|cold|tummy virus|bug
    - intrusion|attack|login attempts
    - slack|chat|discord bot
    - blocked|stopped|caught|quarantined a|an|<number> malicious|intrusion|attack|phishing|virus
    - <intruder> can|could|may|might|would
    - trojan horse

signals:
  security_breach:
    description: The customer says that they were hacked, or describes an intrusion.
    includes: [circumstances]
    patterns:
      - <is>|get <really>|just|probably|clearly|recently? hacked|pwned|defaced
      - <account>|<system>|email hacked
      - <stranger>|they ~2 hacked
      - had|have|suffered|detected|is|was|been|report ~2 security|data breach
      - <account>|<system> ~3 hijacked
      - <account>|<system>|<credential>|we|i|data|key|token ~3 <is> ~1 compromised|breached
      - <account>|<system>|credentials compromised|breached
      - compromised|breached|hijacked <my> ~1 <account>|<system>|credentials
      - we|i have|had|suffered|detected|discovered|experiencing|confirmed ~2 breach|intrusion|intruder
      - we|i|<system> ~2 under ~1 attack
      - hit|infected|encrypted|locked|attacked by|with ~1 <attack_tool>
      - <stranger> ~3 <got_in> <my> ~2 <system>
      - <intruder> ~4 root|admin|administrator|shell|full access
      - <intruder> ~3 exfiltrating|exfiltrated|exploited|broke-into|broken-into|got-through
      - malware|ransomware|virus|worm ~2 spreading|infected|encrypted|encrypting|taken-over ~3 <my>|all|every
      - active|confirmed|ongoing ~1 intrusion|breach|compromise|cyberattack
      - <is> ~1 actively exploited
      - <stranger> ~2 penetrated|infiltrated <my> ~2 <system>
      - breach|compromise of ~1 <my>|multiple|several ~1 <system>
    clues:
      <breach_named>: 7
      <extortion>: 5
      <attack_tool>: 4
      <defaced>: 4
      <attack>: 4
      <inside>: 3
      <intruder>: 3
      <files_locked>: 3
      <covering_tracks>: 3
      <siphoning>: 3
      <abuse>: 2
      <privileged>|<forensic>: 2
    context:
      <disowned>|<none_of_us>: 3
      <unfamiliar>|<far_away>|<by_itself>: 2
      <stranger>|<denial>: 1
      <technical>: 0
      <my>|your|all|every ~2 <system>: 1
    at_least: 7
    clues_need_gravity: 20
    subject_needs_gravity: 0
    excluding: [<hack_idiom>, <known_someone>]
    unless: [<at_play>, <formalities>, <engineering>]
    unless_anywhere: [<all_clear>, <make_believe>, <secondhand>]

  possible_breach:
    description: Some signs of an intrusion, or a report that the customer is unsure of.
    includes: [security_breach, circumstances_for_review]
    patterns:
      - security|data breach
      - <planted_tool> ~2 on|in <my>|the|a|several ~2 <system>|box|bastion
      - found|discovered|detected|confirmed|uncovered ~1 <planted_tool>
    at_least: 4
    clues_need_gravity: 16
    unless: [<at_play>]
    unless_anywhere: [<all_clear>, <make_believe>]
    even_if: [uncertain, cited]
