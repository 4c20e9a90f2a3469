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
  relative: [son, daughter, child, kid, baby, toddler, wife, husband, partner, mom, mother, dad, father,
    brother, sister, grandmother, grandfather, grandma, grandpa, gran, nan, grandson, granddaughter, aunt,
    uncle, niece, nephew]

  intruder: [hacker, attacker, intruder, scammer, fraudster, thief, thieves, criminal, hijacker, impostor,
    imposter, impersonator, bad actor, threat actor, con artist, conman, crook, perpetrator,
    adversary, gang]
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
    - unknown|random|unauthorized|unidentified people|persons|third-party
  # The "someone" who is a colleague, or support.
  known_someone:
    - someone at|from|in|on your|support|customer|billing|sales
    - someone at|from|in|on my|our|the ~1 team|side|end|office|department|company|desk|staff
    - need|want|like|ask|get|let|allow|invite|add|can|could|will|pay|tell someone
    - speak|talk|send|sent|transfer ~2 to|with someone
    - someone please|help|call|explain
    - someone better|needs|should|must
    - someone new
  unfamiliar: [unknown, unfamiliar, unrecognized, unrecognizable, strange, suspicious, weird, odd, unusual,
    mysterious, mystery, random, dodgy, fishy, sketchy, shady, questionable, unexplained, unidentified, rogue]
  far_away:
    - russia|russian|china|chinese|nigeria|vietnam|vietnamese
    - brazil|romania|ukraine|indonesia|iran|korea|belarus
    - turkey|turkish|india|pakistan|philippines|thailand|bulgaria
    - moscow|lagos|dubai|jakarta|hanoi|manila|cyrillic
    - another|different|other|foreign ~1 country|city|state|continent|town|language|side-of-the
    - foreign|overseas|abroad|=tor|=ru|miles-away|km-away
    - japanese|arabic|thai|korean|africa|asia|kenya|ghana|colombia|mexico|peru|latvia|lithuania|serbia|albania
    - morocco|egypt|malaysia|cambodia|kazakhstan|somalia|singapore|hong-kong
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
    - is|are|was|were not <my> ~1 number|email|address|name|phone|device
    - is|are|was|were not <my> ~1 signature|writing|doing|account|bank|card
    - not one of ~2 is|was mine|ours
    - is|are|was|were not them|yours|him|her
    - i am not admin|owner|the-owner|the-admin
    - is|was|are|were not theirs|any-of-our|any-of-us
    - none of which i|we
    - mine ends|is-different
    - can not be her|him|me|them
    - none of the ~2 is|are mine|ours
  none_of_us:
    - none|neither of us
    - no one here
    - no one on|in|at|from my|our|the ~1 team|company|side|end|staff|house|household|family|office|org|finance
    - none of my|our staff|team|people|employees|admins|engineers
  i_did_not:
    - i|we|he|she <really>? did|have|had|has <really>? not <really>? <done>
    - i|we|he|she|you have|had|has? <really>? never <done>|order|buy|send|open|change
    - i|we|he|she|you have|had|has? <really>? never agree|take|sell|list|use|touch
    - i|we <really>? did|have not <really>? change|send|order|buy|touch it|them|this|that|these|those|any
    - i|we <really>? did|have not <really>? reset|move|sell|list|spend it|them|this|that|these|those|any
    - <none_of_us> ~2 <done>|change|touch|know|recognize|send|see|own|order|start|run
    - no one asked|requested|authorized|approved|added|created|made|ordered|installed
    - neither|nor did|have i|we
    - i|we|he|she sent|made|placed|gave no such
    - that|which i|we did not send|order|buy|change|start|open
    - i|we|he|she <really>? did|have|had|has? <really>? never|not fill|sign-up|visit|use-it|use-the-card
    - i|we|he|she <really>? did|have|had|has? <really>? never|not release|upload|publish
    - i|we|he|she <really>? did|have|had|has? <really>? never|not receive-a-penny|activate|agree-to
    - i|we not installed|made|did|ordered|created|sent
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
    - i|we ~1 ordered|wrote|made|signed|sent|placed|bought none|nothing
    - i|we do not have a new device|phone
  without_consent:
    - without my|our|any|his|her? ~1 knowledge|permission|consent|approval|authorization|say-so
    - without me|us|my|our knowing|approving|authorizing|doing|touching
    - behind my|our back
    - without me|us asking|requesting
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
    - know no one there
    - none of the|our ~1 know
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
    - ^never been to
    - at a time i was
    - never been to ~1 <far_away>
    - is on a plane|flight
  disowned: [<not_me>, <i_did_not>, <without_consent>, <not_known>]
  # Weaker than disowning: the customer only says that something is unlike them.
  denial:
    - i|we|he|she did|have|had|has not put|open|use|touch|give|share|click|log|sign|change|send|order|buy|move
    - i|we|he|she did|have|had|has not leave|travel|agree|choose|set
    - i|we only have|use|own|ever
    - no such
    - i|we|he|she did|have|had|has not update|deploy|delete|modify|edit|install|remove|enable|disable|release
    - i|we|he|she did|have|had|has not publish|transfer|spend|invite
    - i|we have not logged|signed in
    - i|we do not use|own|bank|shop|live|drive|gamble
    - i|we do not have a|an ~1 account|card|subscription|contract
    - i|we have no ~1 account|card|contract|dealings|connection
    - i|we live in ~3 and|not|never
    - is|was|are|were not their|his|her|our|my
    - i|we have|had? never
  by_itself: [by itself, on its own, by themselves, on their own, without warning, out of nowhere, remotely,
    itself off, spontaneously, for no reason, out of the blue]
