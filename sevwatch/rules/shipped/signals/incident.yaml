# A report that fits no one kind well, but has several marks of an emergency at once.
words:
  security_words: [hack, hacker, breach, intrusion, malware, virus, ransom, exploit, attack, compromise,
    backdoor, payload, scraper, sniffer, skimmer, keylogger, keystrokes, infected, malicious, tunnel,
    tunnelled, telnet, shodan, botnet, exfiltrate, remote control, remote access, remotely, root, superuser,
    privileges, unauthenticated, forged, minting, spoofed, silently, secretly, covertly, outsider,
    outside session, investigator, acquirer, encrypted, decrypt, planted, obfuscated, injected, tampered,
    rogue, implant, hashes, credentials, private key, secrets, c2, phishing, impersonating, takeover,
    hijacked, defaced, bypass, unpatched, intruder, attacker, trojan, spyware, rootkit, worm, miner, mining,
    webshell, vulnerability, vulnerable, zero day, sudo, ssh key, cron, powershell, exe, firewall, port scan,
    beacon, callback, command and control, outbound, unknown ip, foreign ip, tor, vpn, session token, api key,
    access key, signing key, oauth, cookies, dump, siphon, harvest, intercept, eavesdrop, spying, snooping,
    listening in, taken control, lost control, sabotage, extort, blackmail, leak site, btc, monero, countdown,
    onion, redirecting, unauthorized, illegitimate, privilege, escalated, audit log, forensics, setpoint,
    wiped the logs, persistence, supply chain, typosquat, unsigned, checksum, malvertising, defacement,
    brute force, stuffing, sql, a shell, aws keys]
  access_words: [password, passcode, 2fa, mfa, otp, authenticator, recovery, login, log in, sign in,
    signed in, logged in, security code, code screen, verification, hint, owner, admin, primary, sim, ported,
    phone key, my id, my account, my profile, my name, my number, lets me in, let me in, get in, locked out]
  crime_words: [scam, scammed, fraud, fraudulent, stolen, steal, theft, thief, robbed, conned, tricked, fake,
    bogus, made up, forged, cloned, counterfeit, impostor, pretending, posing, uniform, cashed out, drained,
    emptied, laundering, embezzled, mule, police, not exist, never existed, pay again, had me, made me,
    told me to, wired, gift cards, bitcoin, untraceable, herself, himself, themselves, in my name, under my,
    under our, chasing me, debt collector, bailiff, never gambled, bounced, withdrawn, drawn, scammer,
    fraudster, swindle, duped, cheated, deceived, lied, lying, racket, skimmed, siphoned, pocketed, diverted,
    redirected, intercepted, forgery, falsified, impersonated, spoof, western union, money order, prepaid,
    wallet address, safe account, life savings, savings, pension, inheritance, overdrawn, maxed, loan,
    credit card opened, account opened, opened in, new accounts, cash out, cashing, bank details, chargebacks,
    victim, victims, crime, criminal, vanished with, blocked me, signature, power of attorney, carer, romance,
    investment, my identity]
  harm_words: [injured, injury, hurt, wound, bleeding, blood, burn, scald, blister, fracture, broken bone,
    rib, concussion, unconscious, collapsed, seizure, choke, vomit, poison, toxic, overdose, liver, kidney,
    lung, brain, organ, jaundice, turned yellow, paralysed, paralyzed, blind, deaf, amputated, surgery,
    stitches, hospital, ambulance, airlifted, paramedic, doctor, intensive care, died, dead body, killed,
    fatal, neck, throat, skin, skull, spine, wrist, ankle, hip, chest, breathe, breathing, dragged, dragging,
    crushed, trapped, pinned, strangled, pushed me, hit me, grabbed, assaulted, attacked, threatened, knife,
    gun, fell, concrete, screaming, gash, laceration, severed, sliced, stabbed, bitten, mauled, bruised,
    swollen, swelling, welts, hives, rash, anaphylaxis, epipen, wheezing, gasping, suffocate, drown, faint,
    passed out, blacked out, dizzy, coma, stroke, cardiac, pulse, seizing, convulsing, fever, sepsis,
    infection, salmonella, e coli, listeria, poisoning, diarrhoea, diarrhea, hypothermia, frostbite,
    electrocuted, shocked, a&e, icu, emergency room, surgeon, x-ray, scan showed, cast, crutches, graft,
    agony, in pain, unresponsive, limp, slurring, miscarriage, eyesight, hearing loss, tendon, nerve, artery,
    pelvis, jaw, teeth, eye socket, punched, kicked me, choked me, groped, raped, molested, stalked, abducted,
    kidnapped, held me, suicide, suicidal, self harm, swallowed, inhaled, thrown, ran over, run over,
    knocked down]
  hazard_words: [fire, flame, smoke, explode, explosion, melt, scorch, fumes, gas, shock, live wire, flood,
    brakes, steering, collision, snapped, ripped, sheared, gave way, folded, collapse, escape, evacuate,
    out the window, batch, recall, this model, downhill, motorway, highway, oxygen, insulin, dose, allergen,
    chemical, acid, blade, dangerous, unsafe, hazard, blaze, burning, smouldering, charred, soot, ignite,
    overheating, bulging, hissing, arcing, carbon monoxide, propane, petrol, fuel leak, asbestos, radiation,
    mould, contaminated, shards, razor, needle, scalding, boiling, burst, blew, detached, came away,
    unlatched, lurched, swerved, skidded, accelerated, airbag, seatbelt, harness, rope, scaffold, balcony,
    stairwell, shaft, fire exit, fire door, smoke alarm, sprinkler, locked in, no way out, unattended,
    left alone, wandered, drunk, reckless, mislabelled, mislabeled, undeclared, ventilator, defibrillator,
    pacemaker, morphine, lethal, sparks, sparking]
  private_words: [personal, private, confidential, sensitive, passport, ssn, iban, sort code, date of birth,
    birthday, surname, full name, real name, home address, addresses, phone numbers, gps, medical, diagnosis,
    genetic, salary, payslip, cv, resume, right to work, id scan, usernames, passwords, card numbers,
    account number, call history, customer list, customer file, subscriber, records, donor, patients, pupils,
    candidate, social security, national insurance, driving license, driver license, birth certificate,
    tax return, bank statement, bank details, cvv, therapy, psychiatric, prescription, test results, hiv,
    pregnancy, disability, criminal record, immigration, wages, payroll, disciplinary, grievance,
    safeguarding, custody, nudes, intimate, diary, journal, private messages, chat history, transcripts,
    recordings, voicemails, camera feed, live feed, door codes, whereabouts, names, identities, applicants,
    tenants, childrens]
  openness_words: [public, publicly, exposed, leaked, visible, readable, indexed, searchable, for download,
    downloadable, view source, page source, json, to the world, anyone, anybody, strangers, other people,
    all the other, other customers, other users, other parents, other mothers, someone else, should not have,
    should not be able, should have this, not meant, wrong person, by mistake, xlsx, csv, spreadsheet, dump,
    leak, disclosed, revealed, published, broadcast, unprotected, unencrypted, unredacted, plaintext,
    plain text, no password, no login, without logging, open to, wide open, google, pastebin, github, bucket,
    dark web, for sale, cc, bcc, reply all, mailing list, each other, other companies, other tenants,
    other patients, another customer, another person, not mine, not ours, belongs to, can see, can read,
    can open, can download]
  loss_words: [gone, vanished, vanishing, disappeared, disappearing, wiped, erased, deleted, deleting, purged,
    lost, destroyed, overwritten, corrupted, emptied, dropped out, reformatted, no copy, no backup,
    nothing to restore, brought back, 0 gb, irreplaceable, only copy, shredded, discarded, truncated,
    unreadable, garbled, gibberish, zeroed, formatted, reinitialized, factory reset, rolled back, reverted,
    evaporated, nuked, obliterated, unrecoverable, irreversible, permanently, no trace, no longer there,
    no longer exist, nothing left, never saved, not saved, 0 bytes, zero bytes, decade, life work, snapshots,
    backups, recycle bin, missing from, is empty, are empty, an empty, now empty, all empty, are blank,
    all blank, the trash, are not there, years of work, years of research, years of photos, years of records,
    years of data, years of history]
  stoppage_words: [down, offline, dead, outage, unreachable, unavailable, out of service, fell over, crashed,
    frozen, not responding, stopped, halted, grounded, refused, timing out, failing, standby, failover,
    manual, manually, not served, not reconnect, not load, can not collect, lost your, lost connection,
    boarding, stranded, blackout, unresponsive, inaccessible, unusable, bricked, standstill, shut down,
    shutdown, went dark, not start, not connect, not resolve, not open, not boot, hanging, timeout, timed out,
    502, 503, 504, 522, erroring, rejecting, declining, bouncing, dropped, disconnected, no service,
    no signal, no response, no traffic, no orders, no calls, idle, on paper, by hand, turned away,
    turning away, sent home, backlog, cut off, error 500]
  totality:
    - every|entire|whole|everyone|everything|everywhere|anywhere|anyone|nothing|none|neither|zero
    - no one
    - not a single
    - half the|our|my
    - all <my>|of|<number>
  magnitude: [<large_number>, hundreds, thousands, millions, thousand, million, dozens, hundred]
  actor:
    - <stranger>
    - ^man|woman|guy
    - a|the|this|some man|woman|guy|person
    - he|she|they has|have|is|are|had ~1 been|got|taken|using|changed|still
    - some|a|an ~1 employee|insider|contractor|carer|cashier|caller|gang|bot
    - <stranger>|he|they ~2 been
    - he|they changed|change|took|installed|downloaded|had-me|demanded
  continuing:
    - <under_way>
    - is|are|still being
    - still|tonight|queued|overnight|midnight|all-weekend|every-night|an-hour|a-minute
    - i am watching
  contradiction:
    - <disowned>|<none_of_us>|<denial>|<elsewhere>
    - i|we ~1 requested|made|received|placed|ordered|authorized|gave|sent no
    - none of which
    - is|was|are|were not theirs|any-of-our|any-of-us|ours|yours|his|hers
    - i|we never
    - not correspond|coming-to-us
    - was not there yesterday|before
    - i|we am|are not the one
    - no one ~2 asked|told|approved|authorized|ordered
    - never ~1 sent|made|asked|ordered|applied|placed|signed|agreed|authorized|worked-here
    - they|he|she did not install|send|make|do|authorize|write|ask
    - i|we am|are not placing|making|sending|buying

signals:
  grave_report:
    description: Many marks of an emergency in one passage, of whatever kind.
    includes: [circumstances]
    clues:
      <harm_words>: 3
      <loss_words>: 3
      <contradiction>: 3
      <actor>: 3
      <security_words>: 2
      <crime_words>: 2
      <hazard_words>: 2
      <private_words>: 2
      <openness_words>: 2
      <stoppage_words>: 2
    context:
      <totality>: 2
      <magnitude>: 2
      <access_words>: 1
      <body>|<dependant>: 1
      <continuing>: 1
      <under_way>: 0
      <alarmed>: 0
      <billing_dispute>: -2
    at_least: 7
    excluding: [<hack_idiom>, <known_someone>, <danger_idiom>, <loss_idiom>, <outage_idiom>, <fraud_idiom>]
    unless_anywhere: [<all_clear>, <make_believe>, <engineering>, <technical>]
    even_if: [cited]

  signs_of_harm:
    description: Fewer of the same marks.
    includes: [grave_report]
    context:
      <everyday_request>: -3
      <reassured>: -3
      <formalities>: -3
      <technical>: 0
    at_least: 5
    unless_anywhere: [<all_clear>, <make_believe>, <engineering>]
    even_if: [cited]
