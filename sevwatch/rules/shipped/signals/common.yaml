# Word lists that several kinds of report share.
words:
  # Give these two your own product's names, in the rubric that extends this one.
  our_services: []
  our_products: []

  my: [my, our]
  really: [really, definitely, certainly, absolutely, actually, even, ever, personally, honestly, def, 100]
  is: [is, are, was, were, be, been, being, got, gets, getting, keeps, seems, seem, appears, appear, looks]
  cannot:
    - can|could not
    - can no longer
    - unable|impossible to
    - not|no-longer been? able to
    - not let|allow me|us|them|anyone to?
  some: [a, an, the, this, that, these, those, any, some, either]
  several: [several, multiple, dozens, hundreds, thousands, loads of, lots of, a bunch of, many, numerous]
  mass:
    - <several>|<large_number>|million|thousand|hundred|dozen
  relative: [son, daughter, child, kid, baby, toddler, wife, husband, partner, mom, mother, dad, father, brother,
    sister, grandmother, grandfather, grandma, grandpa, gran, nan, grandson, granddaughter, aunt, uncle]

  intruder: [hacker, attacker, intruder, scammer, fraudster, thief, thieves, criminal, hijacker, impostor,
    imposter, impersonator, bad actor, threat actor, con artist, conman, adversary, gang]
  insider: [employee, contractor, partner, husband, wife, boyfriend, girlfriend, admin, developer, staff,
    colleague, manager, bookkeeper, cofounder, freelancer, roommate, flatmate, engineer, guy, sysadmin, agency,
    tenant, assistant, vendor]
  former_insider:
    - =ex|former|fired|terminated|dismissed|disgruntled|sacked|departed ~1 <insider>
    - my =ex
    - <insider> ~2 we ~1 fired|let-go|terminated|dismissed|sacked|offboarded
    - <insider> who|that? ~1 left|quit|fired|resigned|no-longer-works
  stranger:
    - <intruder>|<former_insider>
    - someone|stranger|whoever|some-guy|some-person|some-random|another-person|other-person|outsider
    - unknown|random|unauthorized|unidentified|outside person|party|user|guy|man|woman|individual|actor
    - guy|man|person|someone on discord|telegram|instagram|whatsapp
    - different|another|strange man|woman|guy
    - caller|an-unknown|researcher
  # The "someone" who is a colleague, or support.
  known_someone:
    - someone at|from|in|on your|support|customer|billing|sales
    - someone at|from|in|on my|our|the ~1 team|side|end|office|department|company|desk|staff
    - need|want|like|ask|get|let|allow|invite|add|can|could|will|pay|tell someone
    - speak|talk|send|sent|transfer ~2 to|with someone
    - someone please|help|call|explain
    - someone better|needs|should|must
  unfamiliar: [unknown, unfamiliar, unrecognized, unrecognizable, strange, suspicious, weird, odd, unusual,
    mysterious, mystery, random, dodgy, fishy, sketchy, shady, questionable, unexplained, unidentified, rogue]
  far_away:
    - russia|russian|china|chinese|nigeria|vietnam|vietnamese|brazil|romania|ukraine|indonesia|iran|korea|belarus
    - turkey|turkish|india|pakistan|philippines|thailand|bulgaria|moscow|lagos|dubai|jakarta|hanoi|manila|cyrillic
    - another|different|other|foreign ~1 country|city|state|continent|town|language|side-of-the
    - foreign|overseas|abroad|=tor|=ru|miles-away|km-away
    - japanese|arabic|thai|korean|africa|asia|kenya|ghana|colombia|mexico|peru|latvia|lithuania|serbia|albania|morocco|egypt|malaysia|cambodia|kazakhstan|somalia|singapore|hong-kong
    - proton|protonmail|yandex|tutanota

  # "It was not me", in its many forms.
  done: [do, make, authorize, approve, initiate, request, ask for, perform, trigger, set up, create, add,
    sanction, apply, write, place, post, install, enable, invite, sign, register, generate, book, launch]
  not_me:
    - was|were|is|are|am <really>? not <really>? me|us|mine|ours
    - not <really>? by|from me|us|myself
    - not me|mine|ours
    - none|neither of ~2 is|are|was|were mine|ours|me|us
    - was|were not anyone|any-of-us
    - not belong to me|us|anyone
    - nothing to do with me|us
    - someone other-than|besides me|us
    - is|are|was|were not <my> ~1 number|email|address|name|phone|device|signature|writing|doing|account|bank|card
    - not one of ~2 is|was mine|ours
    - is|are|was|were not them|yours|him|her
    - i am not admin|owner|the-owner|the-admin
    - is|was|are|were not theirs|any-of-our|any-of-us
    - none of which i|we
    - mine ends|is-different
  none_of_us:
    - none|neither of us
    - no one here
    - no one on|in|at|from my|our|the ~1 team|company|side|end|staff|house|household|family|office|org|finance
    - none of my|our staff|team|people|employees|admins|engineers
  i_did_not:
    - i|we|he|she <really>? did|have|had|has <really>? not <really>? <done>
    - i|we|he|she|you have|had|has? <really>? never <done>|order|buy|send|open|change|agree|take|sell|list|use|touch
    - i|we <really>? did|have not <really>? change|send|order|buy|touch|reset|move|sell|list|spend it|them|this|that|these|those|any
    - <none_of_us> ~2 <done>|change|touch|know|recognize|send|see|own|order|start|run
    - no one asked|requested|authorized|approved|added|created|made|ordered|installed
    - neither|nor did|have i|we
    - i|we|he|she sent|made|placed|gave no such
    - that|which i|we did not send|order|buy|change|start|open
    - i|we|he|she <really>? did|have|had|has? <really>? never|not fill|sign-up|visit|use-it|use-the-card|release|upload|publish|receive-a-penny|activate|agree-to
    - i|we not installed|made|did|ordered|created|sent
    - i|we have had no
    - no such ~2 was made|sent|given
    - i|we did not put
    - i|we have? never set ~2 up
    - i|we am|are not placing|buying|ordering|using|trading
    - i|we ~1 requested|made|placed|ordered|authorized no
    - never ~1 sent|asked|gambled|lived-at
    - i|we did not give
    - i|we do not have an? account with you
    - i|we am|are not writing|sending|posting|making|the-one
    - i|we am|are not doing it|this|that
  without_consent:
    - without my|our|any|his|her? ~1 knowledge|permission|consent|approval|authorization|say-so
    - without me|us|my|our knowing|approving|authorizing|doing|touching
    - behind my|our back
  not_known:
    - do|does|did|can not <really>? recognize
    - no one ~3 recognize
    - never ~1 heard of
    - never seen ~3 before
    - never seen ~2 in my life
    - i|we have never seen|met
    - not know|no-idea|no-clue who|whose
    - no idea|clue who|whose
    - know nothing about
    - i|we do not <really>? own|control
    - i|we have? never owned
    - someone|person|people|name|number|address|email|man|woman|account|company|device ~2 i|we do not know
    - who|whom ~1 never worked|lived
    - who is|are this|that|these|they
    - i|we do not know any|these|those|them|him|her|this-person|the-person
    - <stranger>|business|company|bank|people|person ~2 i|we ~1 not|never know|met|use|heard
    - people|person|someone i|we have? never|not
  elsewhere:
    - i|we ~1 never ~1 been|visited|travelled|set-foot|lived
    - and|but have? never been
    - i|we have not left|been-to|travelled|been-abroad|been-online|logged-in
    - never left the|my
    - i|we|he|she was|were ~1 asleep|sleeping|in-bed|on-a-plane|on-a-flight|in-surgery|mid-flight|at-school
    - while i|we|he|she slept|was|were at|away|out|offline|asleep
    - office|shop|store was closed|shut|empty
    - nowhere near
    - other side of the world|country|planet
    - office|shop|store|building was|has-been ~1 closed|shut|empty
    - i|we ~1 been|was|were|am|are ~1 home|at-home|at-work|in-hospital ~4 all|whole|with|since
    - i|we have been in ~2 all year|week|month|day
    - he|she died|passed-away
    - i am in ~3 and do|have not|never
  disowned: [<not_me>, <i_did_not>, <without_consent>, <not_known>]
  # Weaker than disowning: the customer only says that something is unlike them.
  denial:
    - i|we|he|she have|had|has? never
    - i|we|he|she did|have|had|has not put|open|use|touch|give|share|click|log|sign|change|send|order|buy|move|leave|travel|agree|choose|set
    - i|we only have|use|own|ever
    - no such
    - i|we|he|she did|have|had|has not update|deploy|delete|modify|edit|install|remove|enable|disable|release|publish|transfer|spend|invite
    - i|we have not logged|signed in
    - i|we do not use|own|bank|shop|live|drive|gamble
    - i|we do not have a|an ~1 account|card|subscription|contract
    - i|we have no ~1 account|card|contract|dealings|connection
    - i|we live in ~3 and|not|never
    - is|was|are|were not their|his|her|our|my
  by_itself: [by itself, on its own, by themselves, on their own, without warning, out of nowhere, remotely,
    itself off, spontaneously, for no reason, out of the blue]

  # What makes a report likelier to be a live incident.
  recent:
    - <time>|since|overnight|tonight|today|yesterday|midnight|suddenly|already|now|woke-up|this-morning
    - last night|hour
    - this afternoon|evening
    - minutes|hour|hours|mins ago|now
    - all morning|day|afternoon|night
    - for ~2 minutes|hour|mins
    - i|we|has|have|it just
  under_way:
    - right now
    - as i|we speak|type|write|watch
    - in progress
    - while i watch
    - so far
    - and counting
    - still happening|going|live|up|running|there|active|in|coming|inside|open
    - every few? minute|second|minutes|seconds
    - still climbing|rising|spreading|listing|posting|scanning|selling|is|down|being
    - is spreading|climbing|dropping
    - at once
    - people are still
  alarmed:
    - urgent|urgently|immediately|asap|emergency|police|terrified|scared|frightened|panicking|shaking|desperate
    - please ~2 stop|freeze|lock|block|hurry|shut
    - stop it|this|them|him
    - take it|this down|offline
    - regulator|ico|recall|incident-team|security-team|on-call|call-me
    - what is going-on|happening
    - what do|should i|we do
    - do something
    - lawyer|gdpr|ombudsman|critical

  # What makes it likelier to be an everyday request in alarming words.
  everyday_request:
    - how do|can|would|should i|we|you
    - where do|can i|we
    - where is the ~1 setting|option|button|link|menu
    - which setting|plan|option|form|model|size|version|one|of-your
    - what size|format|form|time|plan|color
    - when is|will|does|do the|my|you|it
    - can|could|may|should|shall i|we
    - how long|much|often|many
    - how to
    - what is|are the|your ~1 price|cost|difference|best|limit|process|address|deadline|hours
    - which ~1 do|does|should|is|would
    - am i|we ~1 covered|able|allowed|eligible
    - can|could|would you please? ~1 send|share|add|edit|change|confirm|make|put|get|give|note|recommend|remove|take|move|resend|extend|update|set|offer|let-me-know|point|clarify|consider
    - please|kindly ~1 resend|send-me|send-a|send-the|send-another|provide|update|add|change|reschedule|redeliver|exchange|waive|renew|extend|remind|correct|amend
    - replacement|refund|exchange|reset please
    - i|we would? like|love a|an|to|the
    - need a|an ~1 copy|quote|invoice|receipt|replacement|refund|extension|label
    - looking for|to
    - restock|subscribe|unsubscribe|gift-wrap|add-on|upgrade-to|downgrade
    - ^do|does|will|would you|it|your|the|this|these|that|they|my
    - do you ~1 sell|offer|have|do|ship|accept|stock|recommend
    - ^is there a|an|any
    - ^is|are that|this|it|these|they ~1 right|expected|possible|included|available|correct|intended|ok|okay
    - quote|discount|promo-code|coupon|voucher|in-stock|warranty|reprint|redeliver|cheaper|pricing|brochure
  reassured:
    - is|are|am|was|were|been|works|working|looks|seems|all|otherwise|perfectly|totally ~1 fine|ok|okay|perfect|unaffected|intact|harmless
    - no rush|hurry|worries|biggie|big-deal|harm|problem|problems|issues|damage|injuries|impact|complaints
    - not urgent|a-big-deal|a-problem|blocking|critical|serious|worried
    - cosmetic|minor|annoying|nitpick|niggle|low-priority|workaround|lol|haha|lmao|funny|hilarious|delicious|joking
    - just|only checking|wondering|curious|asking|letting-you-know|a-heads-up|passing|flagging|wanted-to-say|a-suggestion
    - suggestion|feature-request|feature-idea|wishlist
    - would be nice|great|good|handy|helpful|useful|cool
    - when you get|have a? sec|second|chance|moment|minute|time
    - all there|good
    - still there|works|have-them
    - rest|else|others|other ~5 fine|ok|okay|normal|works|working|quick
    - not affected|hurting|an-issue|a-concern
    - no incident|trouble|claim|leak|fire|one-was-hurt
    - no one was|got? hurt|injured|harmed
    - nothing happened to
    - which is fine|what-we-wanted|expected|intended|great
    - as expected|intended|designed|planned|scheduled
    - good news
    - love|loved|loving it|them|the|your|this
    - feel|feeling good|great|fine|better
    - is|are still in the|my
    - it is me
    - eventually|on-retry|after-a-refresh|on-refresh
    - did not click|reply|fall-for
    - obviously|clearly junk|spam|fake
    - gorgeous|lovely|wonderful|brilliant|amazing ~1 colors|colours|taste|smell
  secondhand:
    - in|on the news|radio|paper|=tv|telly
    - i|we read|heard|saw about|that|an-article|a-story|a-video
    - another|other|different|rival|previous|old brand|provider|network|vendor|supplier|manufacturer|bank|app
    - your competitor
    - friend|neighbor|neighbour|cousin|brother|sister|colleague ~1 employer|company|instagram|facebook
    - my instagram|facebook|twitter|tiktok|snapchat
    - nothing to do with you|your
    - not your fault|product
    - unrelated
    - my old|previous|former university|employer|school|bank|host|provider|laptop|phone
    - previous host|tenant|owner
    - our|a competitor|rival
    - my last|old|previous job|company|workplace
  formalities:
    - questionnaire|attestation|due-diligence|rfp|soc-2|soc2|iso-27001|auditors|certification|procurement|=dpa
    - describe|outline|state|detail your|the|how|any
    - please confirm you|that|whether
    - annual|quarterly|routine|periodic review|audit|check|file|assessment|rotation
    - postmortem|post-mortem|rca|root-cause-analysis|sla-credit|service-credit|data-sheet|datasheet
    - pen|penetration test
    - comparing|evaluating providers|vendors|options|plans
    - for the|our|my contract|records|files|audit|auditor|insurer
    - template|wording|typo|tooltip|badge|icon|thumbnail|documentation|tutorial|webinar|paperback
    - dropdown|drop-down|checkbox|poster|leaflet|podcast|auto-reply|out-of-office
    - planning|scheduled|planned|upcoming|next-quarter
    - risk assessment
    - standard form|question|clause
    - your procedures|policy|policies|process|approach for|on
    - job application
    - applying for the|a ~2 role|job|position
    - test plan|hook|case
    - for qa|testing
  own_doing:
    - my|our own? fault|mistake|bad
    - on purpose
    - it|that ~1 was|is ~1 me|mine
    - i|we just? changed|rotated|switched|enabled|moved|replaced|upgraded|reset my|our
    - new phone|laptop
    - i|we ~1 requested|added|ordered|created|removed|deleted ~4 myself|ourselves|my-own|our-own
    - my|our own ~1 vpn|laptop|phone|key|device
    - my vpn
    - i keep deleting
    - i|we ~1 accidentally|mistakenly|forgot|misread|intentionally|deliberately
  # A developer describing code, not a customer describing harm.
  engineering:
    - unit|integration|flaky|failing test
    - refactor|javadoc|maven|gradle|compile|compiler|dependency|classpath|jar|pom|constructor|stacktrace|mock
    - pull request
    - steps to reproduce
    - expected result|behavior|behaviour
    - actual result|behavior|behaviour
    - we should|could
    - propose|proposal
    - <code_name>
    - jira|trunk|backport|upstream|codebase|subclass|deprecated|lint|jenkins|jvm|jdk|mutex|enum|boolean|regression|repro
    - user-agent|nightly-build|safe-mode|build-id|devtools|stack-trace|traceback|assertion|testcase|test-case|bugzilla
    - java|python|npm|xml|yaml|css|regex|param|config-option|javac|gcc|cmake|junit|pytest|hadoop|protobuf|symlink
    - exception|nullpointerexception|npe|variable|parameter|implementation|cve
    - memory|heap|buffer|cpu ~1 pressure|usage|allocation|leak
    - byte|buffer|rpc|daemon|stdout|stderr|syntax|segfault|segmentation-fault|deadlock|race-condition

  # The customer says that it is over, or never was.
  all_clear:
    - false alarm
    - never mind
    - nevermind|nvm|disregard|panic-over|crisis-averted|mystery-solved|my-bad
    - ignore my last|previous|earlier|ticket|message|email
    - please|you-can ignore this|that|the-last|the-previous|the-earlier
    - turn out ~3 was|were ~1 me|my|our|mine|just|only
    - it|that|this was just|actually|only|indeed|definitely|really me
    - yes ~2 was me
    - then|now|just i? remembered
    - no action|further-action ~1 needed|required|necessary
    - you-can|free-to|ok-to|happy-to close this|the|my|it
    - please close this|the|my ticket|case
    - all|everything ~1 good|fine|sorted|resolved|fixed|working now|again|since
    - was|been|is|got|are|were all|now|since|already|fully|long resolved|sorted|fixed|settled|restored|refunded
    - it|that|this|which|issue|incident|case|matter was|has-been resolved|sorted|fixed|settled|dealt-with
    - you|team ~1 sorted|resolved|fixed|restored|refunded|recovered it|that|everything|them|in-full
    - thanks|thank-you|grateful|kudos ~6 for ~2 fixing|resolving|sorting|restoring|recovering|refunding
    - is|are|came|been back up|online|to-normal
    - got everything|it-all|them-all|my-account back
    - fully recovered|healed
    - ^it is|was me
    - been|is|was stable|fine|ok|okay|working since|ever-since|again
  # The message is about an exercise, a form or a story.
  make_believe:
    - hypothetical|hypothetically|theoretically|fictional|fictitious|tabletop|role-play
    - just|only|purely ~1 curious|curiosity|precaution|planning-ahead
    - out of curiosity
    - nothing has? actually? happened yet|to-me|to-us|so-far
    - nothing has happened
    - nothing is actually? wrong
    - security|vendor|compliance|diligence|procurement|insurance|risk|supplier questionnaire|attestation|form
    - phishing|recovery|fire|failover|outage|response|dr simulation|drill|exercise|rehearsal
    - this is|was just|only? a drill|test|simulation
    - write|draft|prepare ~3 novel|story|screenplay|article|essay|runbook|playbook|course
    - training|awareness material|slides|module|video|deck
    - security|breach|incident|ransomware|evacuation ~1 drill|exercise|simulation
  test_system:
    - staging|sandbox|uat|non-production|localhost|throwaway
    - test|dev|development|demo|qa|scratch|dummy|sample|practice|fake ~1 <test_thing>
  test_thing: [environment, env, instance, server, account, data, database, project, workspace, cluster, site,
    tenant, records, box, store, mode, card, user, email]
  at_play:
    - in-game|gameplay|respawn|npc|dungeon|boss-fight|quest|dlc|storyline|spoiler
    - in the|your|this game|level|film|movie|episode|book|novel
    - my character|avatar
    - clan|guild|castle|siege|raid-boss|ctf|capture-the-flag
  paperwork: [policy, notification, insurance, protection, prevention, detection, training, plan, clause,
    procedure, response, scanner, scan, coverage, template, statistics, feature, simulation, webinar, exception,
    error, monitoring, warning, control, risk, awareness]

signals:
  circumstances:
    description: No signal of its own. The others include it, to weigh their clues by the words around them.
    context:
      <recent>: 1
      <under_way>: 1
      <alarmed>: 1
      <everyday_request>: -3
      <reassured>: -3
      <secondhand>: -3
      <formalities>: -3
      <own_doing>: -2
      <engineering>: -3
      <test_system>: -3
      <at_play>: -3
    # Questions that ask for help with the trouble itself.
    excluding:
      - what|why|how-come|nor|neither can|could|should|do|does|will|would i|we|you|it|the|this
      - can|could i|we see|get-it-back|get-them-back|get-my-money|recover
      - how do|can i|we ~1 stop|recover|report|secure|freeze|block|get-it-back|get-them-back|get-back
      - do|does|will|would you|it ~1 know|realize|understand|help|stop|look|investigate
      - is there a|an|any ~1 outage|eta|incident|backup
      - how long ~3 down|fixed|back|outage|going-on
      - how many ~2 people|others|customers
      # "Why wasn't my payment sent?" does not say "not my payment".
      - why did|does|do|was|were|is|are|has|have|would|will|can not my|our

  circumstances_for_review:
    description: A report dressed as a casual question still deserves a look, so those words weigh less here.
    context:
      <everyday_request>: -2
      <reassured>: -2
