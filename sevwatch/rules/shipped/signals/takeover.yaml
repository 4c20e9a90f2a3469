# Somebody else is in the customer's account.
words:
  account: [account, profile, inbox, mailbox, workspace, tenant, admin panel, dashboard, console, portal,
    login, wallet, channel, organization, org, page, handle, membership, banking]
  credential:
    - password|passcode|passphrase|passkey|=pin|credentials|username|login
    - 2fa|mfa|two-factor|2-factor|two-step
    - 2-step|authenticator|security-question|security-key|fingerprint|face-id
    - recovery|backup|account|login|contact|primary|registered email|phone|number|address|code|details
    - email|e-mail|phone-number|mobile-number|cell-number|telephone
    - number|phone on ~2 account|file|profile
    - mail|security-answers|hardware-key|backup-codes|trusted-device
    - registered|recovery mobile
  altered: [changed, =reset, swapped, replaced, switched, updated, removed, disabled, turned off, altered,
    modified, deactivated, switched off, ported, taken off, edited, deregistered, unlinked, revoked,
    overwritten, regenerated]
  got_in:
    - logged|logging|signed|signing|got|gotten|getting|broke|broken|hacked|been|gone|went in|into|onto|on-to
    - enter|logs|signs in|into|onto|on-to
    - accessed|accessing|entered|infiltrated|penetrated|hijacked|controlling|controls|taken-over|took-over
    - =has|had|got|gained|gotten|obtained|took|taken ~1 access|control|hold
    - is|are|was|been still|currently? in|inside|using
    - poking|snooping|messing|rummaging around? in|with|through
  sign_in: [login, logon, log in, sign in, signin, log into, sign into, accessed, session, log on]
  new_sign_in:
    - <sign_in> ~4 from|in ~2 <far_away>|<unfamiliar>|ip|device|country
    - <sign_in> ~4 from|in ~2 city|location|somewhere|android|iphone|windows
    - login|sign-in|logins|sign-ins|signed-in|logged-in|session ~2 from
    - new|another|second|other|different|extra|<unfamiliar> ~1 device|<sign_in>|browser|ip|location
    - active|open session
    - <sign_in>|device|access|audit|activity|security history|list|log|alert|notification
    - has|have been online|active
    - showing|shows|appear ~2 online|active
    - machine|computer|phone|device|android|iphone|browser|tv ~5 signed|logged in
    - last login|sign-in says|shows|was
    - user|account is active|online ~4 now
    - =pc|laptop|mac|android|iphone|device on my account
  credential_changed:
    - <credential> ~4 <is>|has ~2 <altered>
    - <credential> changed|=reset|change|swapped
    - changed|swapped|replaced|=reset|removed|disabled|turned-off|switched-off the|my|our ~2 <credential>
    - new|different ~1 <credential> ~3 added|on-my|on-the|on-our|registered|enrolled|linked
    - reset|code|link|otp ~3 go|sent|send to ~2 address|email|number|phone|him|her|them|someone|gmail
    - put|added|set|linked|registered|enrolled his|her|their ~1 <credential>|number|phone|device
    - no account ~2 with|for|under ~1 email|number|address
    - account|email|username ~2 not|no-longer exist|found|recognized|registered
    - device|phone ~2 no-longer registered|linked|trusted
    - changed|change|swapped|=reset ~3 owner|login|recovery|account email|mail|phone|number
    - <credential> are|is ~1 different|gone|not-mine
    - another|different|second|new ~1 phone|device|number|email|key ~2 listed|linked|paired
    - another|different|second|new ~1 phone|device|number|email|key ~2 attached|on-it|on-there
    - recovery|reset|transfer request ~2 approved|completed|confirmed
    - password|email|phone reset|change ~1 email|notification|confirmation|notice|alert|link
    - email|number|username ~2 not on-file|in-your-system|associated
    - asked|asking|asks|prompted for ~2 authenticator|2fa ~6 never
    - thanking|confirming ~2 updating|changing|resetting my ~1 <credential>
    - has|shows|showing a? different ~2 <credential>|cell|number
    - he|she|they|someone change the|my password
    - number|email ending
    - <credential> ~3 is|shows|ends|goes|points now|different|ending|to-someone
  profile_changed:
    - name|photo|picture|avatar|bio|address|handle|language|details ~4 changed|renamed|replaced|swapped
    - profile|channel|account|page ~4 changed|renamed|replaced|swapped
    - changed|renamed|replaced|swapped my|our|the ~1 name|photo|picture|bio|address|handle|details|channel
    - profile|account ~1 now shows|has|says|belongs
    - different|new|another ~1 name|address|photo|number ~3 account|profile
    - greet|call|address|welcome me as
    - delivery|shipping|billing address ~2 now|changed|is-a|is-in
    - photo|picture|name is ~1 different|someone|not-mine|not-me
    - name|language|photo|picture|address|email ~4 account|profile ~4 now|different
    - profile|account ~2 deactivated|suspended|closed by me
    - details were|have-been updated
    - name|language|address|details ~6 have|has|were|was ~2 edited|changed|altered
  foothold:
    - new|extra|another|second ~1 admin|administrator|owner|superuser|super-admin|payee
    - additional|two|three|<unfamiliar> ~1 admin|administrator|owner|superuser|super-admin|payee
    - admin|administrator|owner|ownership|superuser ~3 added|created|appeared
    - admin|administrator|owner|ownership|superuser ~3 transferred|granted|promoted|changed
    - made|created|added|gave|promoted|granted themselves|himself|herself|themself|itself
    - forwarding|forward|inbox|mail rule|filter
    - rule|filter ~3 forward|sends|copies
    - mail|email ~3 forwarded|forwarding|redirected|copied to
    - removed|demoted|kicked|revoked|deleted ~4 admin|owner|administrator|my-access|our-access
    - admin|owner|administrator ~3 removed|demoted|kicked
    - no longer ~2 owner|admin|administrator
    - domain ~4 transferred|transfer-out|unlocked
    - api|access key|token ~4 created|added|generated|appeared|issued|used
    - i|we am|are not ~1 admin|owner|administrator
    - stranger|someone ~2 is|are now? ~1 admin|owner
    - auto|automatically forward
    - forward ~1 everything|all
    - lost ownership
    - is|are now the|an? admin|owner
    - gave|given|granted ~3 access|control ~2 <my> ~1 <account>
    - new primary|main ~1 driver|user|holder|contact
    - removed from my account
    - added to a|another ~1 phone|device|wallet
    - user|account|login|member ~4 with ~1 admin|administrator|root|owner rights|access|privileges|permissions
    - user|account|login|member ~4 with ~1 admin|administrator|root|owner role
  sim_swap:
    - sim swap
    - number|line ~4 ported|moved|transferred|porting|swapped
    - new|another|replacement|different sim|esim
    - sim|esim ~3 activated|deactivated|changed|issued
    - port-out|pac-code|sos-only
    - sorry to see you go
    - line|sim|phone ~1 died|went-dead|no-service ~8 never
    - my number ~3 answers
    - number ~2 registered on another
    - facebook|google|apple login ~6 connected|linked to my
  locked_out:
    - locked|kicked|booted|thrown|logged|signed|shut me|us? out|off
    - <cannot> log|sign|get back? in|into|on
    - <cannot> access|reach|open|enter ~2 <account>|it
    - <credential>|code ~3 no-longer|not|stopped work|accepted|valid|recognized
    - <credential>|code ~3 is|are|say|as ~1 wrong|invalid|incorrect|rejected
    - not accept|take|recognize my ~1 <credential>
    - lost access|control
    - not know|like my password
    - all ~2 devices|sessions ~3 signed|logged out
    - <cannot> enter
    - i am outside
    - no-longer|not let me|us in
    - <cannot> get past
    - password ~8 says it is wrong
  acting_as_me:
    - sent|sending|posted|posting|messaging ~6 from|through|under <my> ~1 <account>|email|address|number|name
    - emailing|tweeting|spamming|going-out ~6 from|through|under <my> ~1 <account>|email|address|number|name
    - <my> ~1 <account>|email|shop|store ~4 sending|posting|messaging|spamming|tweeting|following|sent|posted
    - <my> ~1 <account>|email|shop|store ~4 dming|streaming|livestreaming
    - <my> ~1 <account>|email|shop|store ~4 promoting|advertising|selling|listing
    - friends|contacts|followers|customers|clients|people|colleagues ~5 get|receive ~5 from me|us|my|our
    - family|suppliers|everyone ~5 get|receive ~5 from me|us|my|our
    - posting|sending|messaging|replying|writing ~4 as|to-be me|us
    - chatting|pretending|playing|driving|emailing ~4 as|to-be me|us
    - sent folder|items|box
    - post|message|listing|ad|tweet|dm|email ~3 i|we did|have? not|never write|post|send|create|list|upload
    - video|campaign|reply ~3 i|we did|have? not|never write|post|send|create|list|upload
    - giving|gave|traded|trading|sold|selling away|off? my|his|her|all ~1 items|skins|inventory|gear
    - messages|emails|mail ~3 marked|being|already ~1 read|opened
    - in the? name of my|our
    - published|pushed|uploaded|placed ~3 from|on|through|under <my> ~2 account|profile
    - ordered|booked|listed|made ~3 from|on|through|under <my> ~2 account|profile
    - screenshot ~2 inside|of my
    - people|friends|contacts|followers|customers|family|colleagues ~2 tell|say|ask ~4 i ~2 sent|sending
    - people|friends|contacts|followers|customers|family|colleagues ~2 tell|say|ask ~4 i ~2 messaged|messaging
    - people|friends|contacts ~2 tell|say|ask ~4 i ~2 dming|posted|posting|emailed|emailing|asked|asking
    - followers|customers|family|colleagues ~2 tell|say|ask ~4 i ~2 dming|posted|posting
    - followers|customers|family|colleagues ~2 tell|say|ask ~4 i ~2 emailed|emailing|asked|asking
    - orders|trades|bets|messages|posts ~1 appear|appearing ~4 <my> ~1 <account>|portfolio
    - they|he|she|<stranger> is|are ~1 posting|sending|messaging|answering|replying|selling|streaming|buying
    - <stranger> is|are ~1 running|taking|doing
    - as if by me
    - says|say ~1 i am texting|messaging|calling|emailing
    - i have been bidding|asking-them
    - gear|items|skins|gold ~1 traded|sold|gone
  spam: [crypto, bitcoin, scam, phishing, porn, casino, giveaway, asking for money, gambling, viagra, nft,
    forex, borrow, gift cards, investment, pills, telegram, weight loss, adult, escort, ray ban, sunglasses,
    abusive, insults, racist, =spamming, spam messages, spam links, spam emails, sending spam, posting spam]
  stranger_acted:
    - <stranger> ~4 <got_in>|<altered>|using|sending|posting|reading
    - <stranger> ~4 watching|added|created|deleted|deleting|changing|renamed
    - by ~1 <stranger>
    - they|he|she ~2 changed|swapped|removed|locked|got-in
    - they|he|she ~2 logged-in|took-over|are-in|still-in|have-access|has-access
    - they|he|she ~2 =reset|changing|emptied|deleted|added|has-my|have-my
    - <stranger> ~6 on|in|from|through <my> ~2 <account>
    - he|she|they ~1 has|have my account
    - <stranger> login|log-in|sign-in|logs-in as me
    - <stranger> ~8 under my id|name|login
    - my login|password|account was|has-been used
  held_hostage:
    - pay|money|bitcoin|<large_number> ~6 get|give|have|return ~2 it|account|page|channel back
    - want|demand|asking ~4 to give|return|unlock|release
  watched:
    - mouse|cursor|camera|screen ~3 moving|moves|moved|panning|turning|turns|turned ~2 <by_itself>|follow
    - voice|man|stranger|someone ~5 through|from|over|out-of the|my|our ~2 camera|monitor|speaker|doorbell
  phished:
    - approved|accepted|tapped ~3 prompt|push|notification
    - installed|downloaded|let ~3 anydesk|teamviewer|remote
    - phished
    - approve|login|mfa|2fa|push ~2 popups|prompts|requests
    - hit|pressed|tapped|clicked yes|approve|allow
    - clicked ~3 link
    - phone|laptop ~2 snatched|stolen|taken
    - gave|read|told|shared|sent|provided ~4 code|otp|=pin|password|passcode
    - gave|read|told|shared|sent|provided ~4 digits|credentials|login|seed|recovery-phrase
    - entered|typed|put|filled ~4 code|password|credentials|login|seed|details ~3 site|page|link|form|website
    - asked|asking for my|the ~1 code|otp|=pin|password ~5 gave|read|told
    - login|sign-in|mfa|push prompts
  account_security: [authenticator, 2fa, mfa, otp, verification code, security code, recovery, ownership,
    owner, admin, sim, security page, security question, passkey, registered mobile, registered email,
    registered phone, registered number, signed in, logged in, sessions, devices, paired, forwarding, mailbox,
    access to my, on file, trusted, security alert, unlocked]
  activity: [listings, listed, dm, dming, dms, tweets, posts, posting, ads, adverts, campaigns, streams,
    reels, stories, friend requests, invites, links, confirming orders, order confirmations, orders to,
    bookings, trips, rides, bids, trades, reviews, playlists, watch history, followers, sent items, messaged]
  posing:
    - pretending|claiming|posing|pretended|claimed|posed|purporting ~2 to-be|as|from|he|she|they
    - said|saying|says|told-me he|she|they ~1 was|were|worked|is|are ~1 from|with|for|your|the
    - impersonate|spoof|phishing
    - fake|bogus|forged|lookalike|cloned|copycat ~1 invoice|email|call|website|site|agent|support|text|link
    - fake|bogus|forged|lookalike|cloned|copycat ~1 page|seller|login|app
    - call|caller|rang|phoned|text|man|woman ~4 from your ~1 fraud|security team|department
    - look exactly|just? like yours|your|you|it-came
    - i|we thought ~2 was you|from-you|yours|genuine|real
    - rang|called|texted|phoned|call|text from your ~1 number

signals:
  account_takeover:
    description: Somebody else got in, changed the way in, or is acting as the customer.
    includes: [circumstances]
    patterns:
      - <stranger> ~4 <got_in> ~1 <my> ~2 <account>|email
      - <stranger> ~3 logged|logging|signed|hacked into|in-to <my>
      - <stranger> ~3 logged|logging|signed|signing ~1 as me|us
      - <stranger> ~4 changed|changing|=reset|swapped|replaced|disabled|turned-off ~3 <credential>
      - <stranger> ~3 stole|stolen|took|taken|has <my> ~1 account|password|credentials|login
      - <stranger> ~4 locked|kicked me|us out
      - <stranger> ~4 <acting_as_me>
      - <my> ~1 <account> ~3 taken-over|stolen
      - <account> ~3 accessed|used by ~1 <stranger>
      - <credential> ~4 <altered> by ~1 <stranger>
      - <intruder> ~2 in|inside|has|have|controls|using ~1 <my> ~1 account|email|inbox
      - they ~1 control|controlling|took-over|stole|hijacked <my> ~1 account
      - hijacked|stolen|compromised account
      - account ~3 it ~1 <is> ~1 compromised|hijacked|stolen
    together:
      - {all: [<credential_changed>, <not_me>|<i_did_not>|<without_consent>|<not_known>]}
      - {all: [<credential_changed>|<foothold>, <not_me>|<without_consent>], within: passage}
    clues:
      <watched>: 6
      <held_hostage>: 4
      <credential_changed>: 3
      <foothold>: 3
      <acting_as_me>: 3
      <sim_swap>: 3
      <stranger_acted>: 3
      <new_sign_in>: 2
      <profile_changed>: 2
      <locked_out>: 2
      <phished>: 2
      <account_security>: 1
      <activity>: 1
    context:
      <disowned>|<none_of_us>: 3
      <posing>: 3
      <elsewhere>: 2
      <spam>: 2
      <far_away>: 2
      <denial>: 2
      <stranger>|<unfamiliar>|<by_itself>: 1
      <my> ~2 account|profile|mailbox|channel: 1
      <charge>: -1
    at_least: 6
    clues_need_gravity: 20
    subject_needs_gravity: 0
    excluding: [<known_someone>]
    unless: [<at_play>]
    unless_anywhere: [<all_clear>, <make_believe>, <secondhand>]
    even_if: [cited]

  possible_takeover:
    description: Some signs of a takeover, or a report that the customer is unsure of.
    includes: [account_takeover, circumstances_for_review]
    patterns:
      - <unfamiliar> ~1 <sign_in>|account-activity
      - <stranger> ~3 trying|tried|attempting|attempted ~2 log|sign|get-in|get-into|access|break|reset|hack
      - <stranger> ~3 know|has|got|stole|guessed <my> ~1 password|login|credentials
      - <my> ~1 password|credentials|login ~3 stolen|phished|leaked
      - i|we ~1 <is> phished
    at_least: 5
    clues_need_gravity: 16
    unless_anywhere: [<all_clear>, <make_believe>]
    even_if: [uncertain, cited]
