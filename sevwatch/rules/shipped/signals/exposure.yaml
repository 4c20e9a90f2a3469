# Private data is where people who should not have it can see it.
words:
  outsider: [customer, user, client, person, people, patient, company, tenant, member, organization, org,
    student, employee, family, business, account, guest, merchant, seller, buyer, subscriber, applicant,
    candidate, firm, parent, child, kid, clinic, school, practice, driver, rider, passenger, woman, man, lady,
    resident, policyholder, shop, store, pupil, colleague, household, agency, donor, caller]
  somebody_else:
    - someone else
    - stranger|competitor|neighbor|neighbour
    - different|another|wrong name|surname
    - random ~1 <outsider>
    - everyone else
    - people|person|customer|company|someone|man|woman|patient ~2 i|we ~1 not|never know|heard|met
    - a =mr|=mrs|=ms
    - <outsider> who is not me
    - every other
    - meant|intended|addressed for|to ~2 someone|other|another
    - another|other|different|unrelated <outsider>
    - another|other|different real|actual|random|paying|live <outsider>
  sensitive:
    - ssn|social-security|passport|national-insurance|tax-id
    - date-of-birth|dates-of-birth|dob|birthdate|pii|phi
    - medical|health|patient|clinical|therapy|lab|test|blood record|history|notes|results
    - medical|health|patient|clinical|therapy|lab|test|blood information|data|chart|report
    - diagnosis|diagnoses|prescription|medication|biopsy
    - salary|payslip|pay-slip|pay-stub|paystub|payroll|tax-return|tax-form|w2|w-2|p60
    - iban|sort-code|cvv|credit-card|driver-license|drivers-license|driving-license|id-scan|id-document
    - home|postal|street address
    - personal|private|confidential|sensitive ~1 data|information|details|document
    - personal|private|confidential|sensitive ~1 message|file|photo|notes|record
    - customer|client|user|employee|member|student|donor list|data|database|records
    - customer|client|user|employee|member|student|donor details|information|emails|names
    - phone numbers
    - passwords|credentials|security-code|mobile-numbers
    - case-notes|case-file|safeguarding|disciplinary|medical-needs
    - live|exact|current|real-time|gps location
    - nude|intimate|hiv|therapist|counselling|counseling|psychiatric|rehab|immigration|criminal-record|=debt
    - social-security-number|license-number|licence-number|ni-number
    - nhs-number|id-card|national-id|birth-certificate|visa-document
    - wage|wages|bonus|compensation
    - garnishment|credit-report|credit-score|mortgage-application|loan-application
    - pregnancy|abortion|fertility|cancer|mental-health|std|sti|sexuality|disability|addiction|treatment
    - plaintext|plain-text|cleartext password
    - private|direct ~1 chat|conversation|ticket|journal|diary|video|recording|repo|dm|entries
    - card|bank|banking|routing number|details|statement
    - harassment|grievance|whistleblower|appraisal|performance-review|dismissal|custody|adoption|asylum
    - <my>|their|his|her address ~3 confidential|private|secret|hidden
    - account-number|card-number|door-code|gate-code|alarm-code|hashes|birthdays|grades|sick-note
    - home-location|whereabouts|accommodations
    - names|name and|with ~1 addresses|emails|phone|numbers
    - cv|cvs|resume|right-to-work|genetic|dna|usernames|surname|call-history
    - name|names and|with? address|phone
    - driving|driver licenses|license
    - selfies|kyc|discharge-summaries|income|medical-history
    - customer|user table
    - credit application
  identifying:
    - my|their|his|her|our|full|real|everyone|people|person|customer ~1 name|address|number|email|details
    - my|their|his|her|our ~1 photo|location|data|information|answers
    - full|real|everyone|people|person|customer ~1 photo|location|data|information|answers
    - names|addresses|emails|surnames
  records: [data, details, information, record, invoice, order, document, file, message, statement, name,
    address, email, photo, profile, account, dashboard, history, contract, ticket, conversation, chat,
    booking, balance, transaction, report, inbox, feed, video, footage, camera, project, contact, receipt,
    application, note, card, payment, letter, recording, transcript, voicemail, calendar, entry, row,
    spreadsheet, form, scan, workspace, deal, sheet, page, chart, result, case, claim, policy, portal, cart,
    basket, notes, map, location, list, prescription, payslip]
  shown: [see, view, show, display, read, open, download, access, receive, got, sent, contain, include, list,
    browse, return, pull up, load, expose, attach, looking at, full of, populated with, has, visible, appear,
    mixed in, land, hear, watch, appear, legible, printed, get]
  in_the_open:
    - publicly ~1 accessible|available|visible|readable|viewable|exposed|listed|downloadable|searchable|posted
    - open|visible|exposed|accessible|available|readable to ~2 public|internet|world|anyone|everyone
    - anyone|everyone ~5 can ~1 see|view|read|download|open|access|pull|browse|get
    - without ~2 logging|signing|login|authentication|auth|password|logged|signed
    - no login|password|authentication|auth|sign-in
    - indexed|cached by|on|in ~1 google|bing|search
    - on|in|via|through|from ~1 google|bing|pastebin|telegram
    - on|in|via|through|from ~1 dark-web|darkweb|search-results|search-engine|forum
    - googled|googling
    - public ~1 bucket|repo|repository|link|url|page|folder|website|site|internet|web|github|gist|channel
    - public ~1 forum|feed|profile|map|directory|board
    - is|are|was|were|made|went|set-to now? public
    - world readable
    - for anyone|everyone|all to see|read
    - unauthenticated|unprotected|unsecured|unredacted|wide-open
    - search ~2 my|our own? name
    - in|on|beside|by the|a ~1 dumpster|skip|street|pavement|sidewalk|car-park
    - incognito|logged-out|private-window
    - public ~1 help|knowledge|gitlab|s3|share|calendar|listing|search|drive
    - shodan|view-source|page-source|for-download
    - in the json|html|source|response
    - without ~4 sign-in|log-in
    - anonymous|public listing|read|access
    - on the open web|internet
    - any free|logged-in|registered account|user can
    - memory|usb stick|drive ~4 train|street|bus|found
    - download|open|load|work for anyone
  audience:
    - public|publicly|strangers|everyone|anyone|the-world|the-internet|the-press|journalist|competitors
    - all|every|whole|entire|other ~2 <outsider>|staff|managers|team|class|group|list|office|building
    - each other
    - <number> views|downloads|people|recipients
    - man|person|woman i fled|left|escaped
    - people|users|members|men ~1 i have|do? not|never
    - logged-out|anonymous|unauthenticated|any visitors|users|visitor|user
    - my ex
    - my =ex|abuser|stalker|boss|ex-husband|ex-wife
  spread: [published, posted, printed, printout, pushed, uploaded, emailed, mailed, sent, shared, forwarded,
    attached, sold, gave, given, disclosed, revealed, read out, visible, viewable, readable, legible,
    searchable, listed, appear, showing, shown, displayed, see, handed, left, broadcast, copied, includes,
    contains, pasted, told, quoted, lists, shows, getting, received, found, land, open, download, exported,
    revealing, exposes, dumped, returns, gives]
  secret: [api key, secret key, private key, access key, access token, secret, root password, database password,
    service account key, signing key, connection string, aws key, live key, admin password]
  leaked: [leaked, leaking, exposed, exposing, dumped, disclosed, breached, stolen, spilled]
  recipient: [person, people, customer, client, patient, parent, recipient, list, family, company, employer]
  misdirected:
    - sent|emailed|mailed|went|delivered|forwarded|shared|faxed|gone|going ~6 wrong ~1 <recipient>
    - cc|cced|to-field|to-line ~3 instead of bcc
    - in|into the? cc|to field|line|box
    - in cc
    - not|instead-of|forgot ~2 bcc
    - meant|mean to attach|send|include|share
    - by mistake|accident ~3 to|with ~2 all|everyone|<outsider>
    - each other
    - sent|emailed|went|shared|visible ~4 all|every|entire|whole ~2 <outsider>|staff|list
    - gave|given|told|sent|disclosed|revealed <my> ~2 address|number|details|location|information ~1 to
    - sent|posted|emailed ~4 my ~1 address ~1 to his|her|my
  url_trick:
    - change|increment|edit|swap ~4 id|number|digit|parameter ~4 url|link|address-bar|request
    - alter|modify|tweak|bump ~4 id|number|digit|parameter ~4 url|link|address-bar|request
    - change|edit ~2 url
    - change|increment|edit ~2 number|id|digit ~7 url|link
  not_my_data:
    - <records>|<sensitive> ~4 not mine|ours
    - not|never belong to me|us
    - belong to ~2 <somebody_else>
    - is|are|were|was not <my> ~1 <records>|<sensitive>|<outsider>|house|home|room|nursery|kitchen
    - none of ~2 are|is mine|ours
    - <outsider>|name ~3 i|we do|have? not|never know|recognize|heard|met|seen|treated
    - i am not ~1 this-person|that-person|him|her
    - i|we do not know any of
    - not think i should have|see|be
    - <records> for|of|from a|some ~1 company|person|customer|business ~1 called|named|i|we
    - we are not ~1 them|that-company
  their_data:
    - see|read|view|open|download|hear|edit|access ~2 his|her|their|everyone ~2 <records>|<sensitive>
    - <somebody_else> ~2 <records>|<sensitive>
    - <records>|<sensitive> ~2 of|for|from ~2 <somebody_else>
    - <sensitive>|<records> ~4 of|for every|all ~2 <outsider>
    - every|all|your ~1 <outsider> ~2 <sensitive>
    - logged|signed|dropped|put|landed|ended-up ~2 in|into|as ~1 <somebody_else>
    - see|read|view|open|access|hear each other
    - list|spreadsheet|file|database|table|export|dump|boxes|folder of ~3 <outsider>
    - your <outsider> ~1 <records>
    - previous|last|former ~1 owner|customer|user|tenant|guest|patient ~3 <records>|<sensitive>
    - rest|others are|is ~1 <somebody_else>
    - csv|dump|copy|backup|export|list of your|our|all ~1 <outsider>
    - land|end-up|put|dropped|taken ~4 <somebody_else> ~1 <records>
    - all the other ~1 <outsider>|childrens|mothers
    - every|each <outsider> ~3 for download
    - <mass> ~2 <outsider> records|files|rows
    - different|new|another person|customer|name|user each|every|again
    - <several>|other ~1 <outsider> ~4 <sensitive>
    - <number> other? <outsider> ~2 with|and ~2 <sensitive>
    - next|previous <outsider> ~1 name|<sensitive>|<records>
    - <number> names ~1 addresses
    - some other ~1 <records>
    - faxing|sending|emailing us|me ~1 patients|customers|clients ~2 <records>|summaries
    - your ~1 customer|client|patient ~2 <records>
  meant_private:
    - private|confidential|internal|anonymous|secret|restricted|hidden|only-me|hr-only
    - should not ~3 see|access|view|visible|have|able
    - not supposed|meant to
    - refuge|shelter|restraining-order|protective-order|witness|abuse|domestic-violence|fled|ex-directory
    - never ask|check ~2 password|surname|login|id
    - get away from my
  leak_idiom:
    - over|under exposed
    - lid|tank|roof|pipe|tap|seal|hose|sdk ~1 leak
    - memory|resource|connection|thread|socket|descriptor|handle|stream|water|oil|battery|bottle leak
    - other|another ~1 <outsider> ~1 review|comment|rating|post|opinion
    - other|another ~1 <outsider> ~1 feedback|question|experience|say|complain|report
    - see|show|receive|got|has|read|open|load|list|access|return ~1 if|whether|that|how|what|why
    - another|other|different account of mine
    - local users

signals:
  exposed_data:
    description: Other people's data reached the customer, or theirs reached other people.
    includes: [circumstances]
    patterns:
      - <shown> ~4 <somebody_else> ~2 <sensitive>
      - i|we ~2 see|seeing|saw|view|looking-at|download|downloaded|read ~3 <somebody_else> ~2 <records>
      - showing|shows|showed|displays ~3 <somebody_else> ~2 <records>
      - displaying|returns|returning|contains|contained ~3 <somebody_else> ~2 <records>
      - logged|signed|dropped|put|landed|ended-up ~2 in|into|as ~1 someone-else|stranger|another-customer
      - logged|signed|dropped|put|landed|ended-up ~2 in|into|as ~1 another-person
      - <my> ~3 <sensitive>|data|<secret> ~4 leaked|exposed|stolen
      - data leak
      - i|we ~2 see|seeing|view|read ~1 other-peoples|other-customers|other-users ~2 <records>
      - <sensitive> ~4 <is> ~2 exposed|leaked|leaking|publicly-accessible|publicly-visible|disclosed-publicly
      - <sensitive>|private ~4 visible|readable|accessible|open to ~1 anyone|public|internet
      - leak|exposure of ~1 <sensitive>
      - data exposure
      - another|other|different company|customer|tenant can ~1 see|read|access ~2 <my> ~1 <records>
    clues:
      <url_trick>: 3
      <their_data>: 5
      <not_my_data>: 4
      <in_the_open>: 3
      <misdirected>: 3
      <somebody_else>: 2
      <leaked>|privacy-breach|privacy-violation: 2
      <sensitive>|<secret>: 2
      <meant_private>: 2
    context:
      <audience>: 2
      <spread>: 1
      <identifying>: 1
      <recent>: 0
      <engineering>: -5
    at_least: 6
    clues_need_gravity: 20
    subject_needs_gravity: 0
    excluding: [<leak_idiom>, <hack_idiom>]
    unless: [<test_system>, <at_play>, <engineering>]
    unless_anywhere: [<all_clear>, <make_believe>, <secondhand>]
    even_if: [cited]

  possible_exposure:
    description: Data may be in the wrong hands, or the customer is unsure.
    includes: [exposed_data, circumstances_for_review]
    patterns:
      - password|<sensitive> ~5 in plain-text|plaintext|cleartext|clear-text
      - <my>|private ~2 <records> is|are public
      - exposed|exposing|leaked|leaking ~2 <sensitive>|<secret>
      - privacy|gdpr|hipaa breach
    at_least: 4
    clues_need_gravity: 16
    unless: [<at_play>]
    unless_anywhere: [<all_clear>, <make_believe>]
    even_if: [uncertain, cited]
