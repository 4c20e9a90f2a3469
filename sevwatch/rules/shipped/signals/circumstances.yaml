# The words around a report that make it more, or less, likely to be real.
words:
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
    - urgent|urgently|immediately|asap|emergency|police
    - terrified|scared|frightened|panicking|shaking|desperate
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
    - how long|much|often|many
    - how to
    - what is|are the|your ~1 price|cost|difference|best|limit|process|address|deadline|hours
    - which ~1 do|does|should|is|would
    - am i|we ~1 covered|able|allowed|eligible
    - can|could|would you please? ~1 send|share|add|edit|change|confirm|make|put|get|give|note|recommend
    - can|could|would you please? ~1 remove|take|move|resend|extend|update
    - can|could|would you please? ~1 set|offer|let-me-know|point|clarify|consider
    - please|kindly ~1 resend|send-me|send-a|send-the|send-another|provide|update|add|change|reschedule
    - please|kindly ~1 redeliver|exchange|waive|renew|extend|remind|correct|amend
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
    - what would|do you charge|suggest|recommend
    - where is the ~2 button|setting|option|link
    - when is|are he|she|they|it back
    - please ~1 erase|delete|close my|all|the|this
    - ^can|could|may|should|shall i|we
    - and|so|also|or|please|hi|hello|how can|could|may|should i|we
    - ^where can|do i|we
    - any chance|way
  reassured:
    - is|are|am|was|were|been|works|working|looks|seems|all ~1 fine|ok|okay|perfect|unaffected|intact|harmless
    - otherwise|perfectly|totally ~1 fine|ok|okay|perfect|unaffected|intact|harmless
    - no rush|hurry|worries|biggie|big-deal|harm|problem|problems|issues|damage|injuries|impact|complaints
    - not urgent|a-big-deal|a-problem|blocking|critical|serious|worried
    - just|only checking|wondering|curious|asking|letting-you-know
    - just|only a-heads-up|passing|flagging|wanted-to-say|a-suggestion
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
    - open|opens|load|loads|work|works|run|runs|play|plays ~1 fine
    - ^fine in|on|for
    - laughed|laughing|comedy|joke
    - as it should
    - none|nothing got through
    - luckily
    - just reading|curious|researching
    - seen nothing
    - restored it
    - zero|no ~1 lost
    - cosmetic|minor|annoying|nitpick|niggle|low-priority
    - workaround|haha|lmao|funny|hilarious|delicious|joking
    - lol
    - is up and
    - thankfully|relieved
    - not a problem since
    - that|this|it is expected|planned|intentional
    - nice|good|glad to see
    - no reaction|intruder
    - did not notice
    - just want to be careful|sure|safe
    - personal best
    - blacked|blurred out
  secondhand:
    - in|on the news|radio|paper|=tv|telly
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
    - our|my current|existing provider|host|vendor|supplier
    - headline
    - i saw the|a news|story|article
    - i|we read|heard about|that|an-article|a-story
    - i|we saw an-article|a-story|a-video|a-post
    - on the television
    - another|other|different|rival|previous|old brand|vendor|supplier|manufacturer
    - ^heard|read|watched
  formalities:
    - questionnaire|attestation|due-diligence|rfp|soc-2|soc2|iso-27001|auditors|certification|procurement|=dpa
    - describe|outline|state|detail your|the|how|any
    - please confirm you|that|whether
    - annual|quarterly|routine|periodic review|audit|check|file|assessment|rotation
    - postmortem|post-mortem|rca|root-cause-analysis|sla-credit|service-credit|data-sheet|datasheet
    - pen|penetration test
    - comparing|evaluating providers|vendors|options|plans
    - for the|our|my contract|records|files|audit|auditor|insurer
    - dropdown|drop-down|checkbox|poster|leaflet|podcast|auto-reply|out-of-office
    - planning|scheduled|planned|upcoming|next-quarter
    - risk assessment
    - standard form|question|clause
    - your procedures|policy|policies|process|approach for|on
    - job application
    - applying for the|a ~2 role|job|position
    - test plan|hook|case
    - for qa|testing
    - tooltip|wording|typo|badge|icon|thumbnail|documentation|tutorial|webinar|paperback
    - template text|wording
    - email|message|page|letter template
    - automatic reply
    - clause|section|item|question <number>
    - defines|definition
    - role|job|position|vacancy ~1 open|opening|advertised-for
    - years of? experience|investigating|handling
    - workshop|halloween|costume|nda
  own_doing:
    - my|our own? fault|mistake|bad
    - on purpose
    - it|that ~1 was|is ~1 me|mine
    - i|we just? changed|rotated|switched|enabled|moved|replaced|upgraded|reset my|our
    - new phone|laptop
    - i|we ~1 requested|added|ordered|created|removed|deleted ~4 myself|ourselves|my-own|our-own
    - my vpn
    - i keep deleting
    - i|we ~1 accidentally|mistakenly|forgot|misread|intentionally|deliberately
    - my|our own ~1 vpn|key
    - i typed ~3 wrong
    - we will|are-going-to unplug|shut|switch|power|turn|move
    - i want it to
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
    - jira|trunk|backport|upstream|codebase|subclass|deprecated|lint
    - jenkins|jvm|jdk|mutex|enum|boolean|regression|repro
    - user-agent|nightly-build|safe-mode|build-id|devtools
    - stack-trace|traceback|assertion|testcase|test-case|bugzilla
    - config-option|javac|gcc|cmake|junit|pytest|hadoop|protobuf|symlink
    - exception|nullpointerexception|npe|variable|parameter|implementation|cve
    - memory|heap|buffer|cpu ~1 pressure|usage|allocation|leak
    - buffer|rpc|daemon|stdout|stderr|syntax|segfault|segmentation-fault|deadlock|race-condition
    - ^fix|fixes|fixed|bump|implement|refactor|backport ~1 <code_name>|various|issue|bug|typo|crash|build|test
    - ^fix|fixes|fixed|bump|implement|refactor|backport ~1 warning|support|version
    - java|python|xml|yaml|css|regex|param|javac|gcc|cmake|junit|pytest|hadoop|protobuf|symlink
  # Milder talk of software, as in any bug tracker.
  technical: [directory, memory, config, configuration, function, library, module, flag, option, default,
    version, build, test, tests, bug, implement, plugin, extension, browser, tab, toolbar, dialog, menu,
    render, editor, command, cli, syntax, query, cluster, node, replica, kernel, runtime, jar, logic,
    behavior, behaviour, attribute, metadata]

  # The customer says that it is over, or never was.
  all_clear:
    - false alarm
    - never mind
    - ^scratch that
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
    - was|been|is|got|are|were all|now|since|already|fully|long resolved|sorted|fixed
    - was|been|is|got|are|were all|now|since|already|fully|long settled|restored|refunded
    - it|that|this|which|issue|incident|case|matter was|has-been resolved|sorted|fixed|settled|dealt-with
    - you|team ~1 sorted|resolved|fixed|restored|refunded|recovered it|that|everything|them|in-full
    - thanks|thank-you|grateful|kudos ~6 for ~2 fixing|resolving|sorting|restoring|recovering|refunding
    - is|are|came|been back up|online|to-normal
    - got everything|it-all|them-all|my-account back
    - fully recovered|healed
    - ^it is|was me
    - been|is|was stable|fine|ok|okay|working since|ever-since|again
    - i am in now
    - cancel|withdraw the|my query|report|ticket|complaint|dispute
    - turn out that is|was
    - it is in fact
    - solved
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
    - security|breach|incident|ransomware|evacuation ~1 drill|exercise|simulation
    - disaster drill|test|exercise
    - had a dream|nightmare ~2 that
    - ^automatic reply
    - murder mystery
    - training|awareness material|slides|module|video|deck
  test_system:
    - test|dev|development|demo|qa|scratch|dummy|sample|practice|fake ~1 <test_thing>
    - staging|sandbox|uat|non-production|localhost|throwaway
  test_thing: [environment, env, instance, server, account, data, database, project, workspace, cluster, site,
    tenant, records, box, store, mode, card, user, email]
  at_play:
    - pvp|flight-sim|in-game|gameplay|respawn|npc|dungeon|boss-fight|quest|dlc|storyline|spoiler
    - in the|your|this game|level|film|movie|episode|book|novel
    - clan|guild|castle|siege|raid-boss|ctf|capture-the-flag
    - wall-hacks|aimbot|cheater|last-match
    - my character|avatar ~1 keeps|dies|died|dying|catches|falls|is-stuck
    - goblin|wizard|dragon|orc
    - part of the story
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
      <everyday_request>: -4
      <reassured>: -4
      <secondhand>: -3
      <formalities>: -5
      <own_doing>: -2
      <engineering>: -3
      <technical>: -1
      <test_system>: -3
      <at_play>: -3
    # Questions that ask for help with the trouble itself.
    excluding:
      - can|could i|we get-it-back|get-them-back|get-my-money|recover
      - how do|can i|we ~1 stop|recover|report|secure|freeze|block|get-it-back|get-them-back|get-back
      - do|does|will|would you|it ~1 know|realize|understand|help|stop|look|investigate
      - is there a|an|any ~1 outage|eta|incident|backup
      - how long until|before|will-this
      - how many ~2 people|others|customers
      - head|director|vp of ~5 response|analysis|prevention|operations|security|investigations
      # "Why wasn't my payment sent?" does not say "not my payment".
      - why did|does|do|was|were|is|are|has|have|would|will|can not my|our

  circumstances_for_review:
    description: A report dressed as a casual question still deserves a look, so those words weigh less here.
    context:
      <everyday_request>: -2
      <reassured>: -2
      <formalities>: -3
      <technical>: 0
