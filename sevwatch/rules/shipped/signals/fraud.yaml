# Money is being taken, or the customer was tricked into giving it.
words:
  charge: [charge, payment, transaction, purchase, withdrawal, transfer, debit, =wire, =wires, payout,
    cashout, authorization, auths]
  spending: [<charge>, order, booking, ride, trip, refund, loan, trade, bet, redemption, gift card, cheque]
  money: [money, funds, cash, savings, balance, points, miles, credit, crypto, bitcoin, btc, eth, coins,
    wages, paycheck, salary, pension, earnings, deposit, dollars, pounds, euros, usd, eur, gbp, grand, rent,
    takings, benefit, benefits, allowance]
  card: [card, visa, mastercard, amex, paypal]
  made: [make, do, authorize, approve, place, initiate, perform, set up, carry out, sanction]
  spent: [spent, spending, bought, buying, purchased, ordered, ordering, withdrew, withdrawn, withdrawing,
    transferred, transferring, charged, charging, redeemed, cashed, moved, wired, booked, used, using, paid,
    placed, took, taken, taking, drawn out, sent, cleared, sold, drawing, activated, claimed, issued, cashing,
    run up, ran up, racked up]
  drained: [drained, emptied, cleaned out, cleared out, wiped out, siphoned, maxed out, draining, emptying,
    skimming, embezzled, embezzling, stealing, stole, stolen]
  not_my_charge:
    - <spending> ~6 i|we ~2 did|have|had <really>? not <really>? <made>
    - <spending> ~6 i|we have? <really>? never <made>
    - i|we ~1 did|have <really>? not <really>? <made> this|that|these|those|any-of|either ~3 <spending>
    - i|we have? never <made> this|that|these|those|any-of ~3 <spending>
    - <charge> ~6 not <really>? mine|ours|me|us
    - <spending> ~5 not ~1 made|done|authorized|placed|approved by me|us
  card_is_here:
    - <card> ~3 in my wallet|purse|pocket|hand|possession|drawer
    - <card> ~3 with me
    - still have the|my ~1 <card>
    - <card> ~2 never left
    - <card> ~2 in my desk|safe|bag|hand
    - i|we have it here|with-me|on-me|in-my
    - <card> is|was|has-been being? used in|at|abroad|overseas ~2 <far_away>
    - have the|my <card> right? here
  payee_details:
    - bank|banking|payout|deposit details|account|information|address|destination|method
    - payment|remittance|settlement|withdrawal details|account|information|address|destination|method
    - one|same|personal|his-own|her-own bank? account
    - iban|routing-number|sort-code|account-number|payee|beneficiary|direct-deposit
  redirected: [changed, swapped, switched, replaced, altered, redirected, diverted, rerouted, updated, added,
    different, new]
  diverted:
    - <payee_details> ~5 changed|swapped|switched|replaced|altered|edited|added|not-ours|not-mine
    - <redirected> ~2 <payee_details>
    - payout ~5 go|sent|paid|diverted|redirected|rerouted to|into ~2 <unfamiliar>|different|another|someone
    - payout ~5 go|sent|paid|diverted|redirected|rerouted to|into ~2 account
    - wages|salary|paycheck ~5 go|sent|paid|diverted|redirected|rerouted to|into ~2 <unfamiliar>
    - refund|<money>|payment ~5 go|sent|paid|diverted|redirected|rerouted to|into ~2 <unfamiliar>
    - wages|salary ~5 go|sent|paid|diverted|redirected|rerouted to|into ~2 different|another|someone|account
    - paycheck|refund|<money>|payment ~5 go|sent|paid to|into ~2 different|another|someone|account
    - paycheck|refund|<money>|payment ~5 diverted|redirected|rerouted to|into ~2 different|another|someone
    - paycheck|refund|<money>|payment ~5 diverted|redirected|rerouted to|into ~2 account
    - paid into one|the-same bank? account
    - redirect|divert|reroute ~3 wages|salary|pay|payouts|them|payments|refund
    - to the same card|account|wallet
    - bank|account|iban ~1 i|we ~2 no|not|never
  money_left:
    - <large_number> ~4 <spent>|gone|missing|left-my|out-of-my|went
    - account|wallet|balance|card|savings ~3 is|are|now|at|to ~1 empty|zero
    - <charge> of|for ~1 <large_number>
    - <large_number> ~1 overdrawn|in-total|total|of-calls|worth
    - <stranger> ~6 <spent>
    - <money> ~4 gone|missing|disappeared|vanished|spent
    - <money> ~4 withdrawn|redeemed|cashed|transferred-out|moved-out|taken
    - spent|withdrew|withdrawn|drawn-out|took|taken|charged|ran-up|run-up|racked-up|lost ~3 <large_number>
    - <card> ~5 used|bought ~2 <number>
    - <large_number> ~2 <charge>|deposit
    - <money> is|are leaving|going-out|disappearing|being-taken
  spree:
    - <several>|two|three|four|five|six|seven|eight ~2 <charge>|orders|cards|loans|refunds|trades|rides|trips
    - nine|ten|<number> ~2 <charge>|orders|cards|loans|refunds|trades|rides|trips
    - <charge>|order ~2 keep coming|appearing|going
    - <card> testing
    - different|stolen ~1 cards
    - chargebacks
    - string|series|run|burst|wave|flood of ~2 <charge>|orders|cards|refunds|signups
    - daily maximum|limit ~4 every|since|each
    - <several> of? ~2 <charge>|cards
    - twelve|twenty|thirty|forty|fifty|eleven|fifteen ~2 <charge>
    - all different cards
    - hundreds|thousands|dozens|<number> of? ~2 <charge> a|per minute|hour
    - another one while|just
  handed_over:
    - <phished>
    - i|we|she|he|<relative>|finance|accounts ~2 paid|wired|transferred|sent|moved|invested|deposited
    - had|made|told|got|convinced me|us|her|him|<relative> ~2 move|send|wire|transfer|pay|buy|withdraw
    - persuaded|talked|asked me|us|her|him|<relative> ~2 move|send|wire|transfer|pay|buy|withdraw
    - gave|entered|typed ~3 card|bank details|number
  con:
    - safe|secure|holding account
    - tricked|fooled me|us|her|him
    - was a|all-a scam|con|fake
    - fake|ghost|phantom|bogus|made-up ~1 employee|vendor|supplier|order|refund|booking|listing|account|claim
    - fake|ghost|phantom|bogus|made-up ~1 review|receipt|shop
    - pay|paid|wire|payment ~4 outside|off the|your platform|app|site
    - gift card|voucher ~4 code|empty|redeemed|spent|used
    - cheque|check ~6 altered|washed|made-out|cleared-for
    - slot|keypad|reader|atm|machine ~4 loose|tampered|overlay|glued
    - same barcode|ticket|seat|serial-number
    - pay|send|deposit ~3 more|another|fee|tax ~4 withdraw|release|unlock
    - his|her|their own|personal|private? wallet|bank-account|paypal
    - own|fake|stuck ~2 qr|sticker ~3 over
    - premium|premium-rate numbers|rate|lines
    - copy|copied|faked ~2 my signature
    - prepaid-card|western-union|moneygram|money-orders|mule|romance|guaranteed-returns|stolen-cards|carding
    - using|used|with my|our|her|his ~1 photos|name|logo|identity ~6 money|donations|sell|collect
    - collecting|raising|taking ~1 money|donations|deposits|payments ~6 my|our
    - pocketing|pocketed|skimming|overcharging-cards|cash-in-hand
    - no matching sales|orders|invoice
    - overdrawn|maxed|daily-maximum|daily-limit ~6 someone
    - refund|pay|transfer ~2 to|into his|her|their own
    - fake|forged|doctored|photoshopped ~1 payment|confirmation|screenshot|proof|id|cheque|check|bank
    - buy ~1 gift cards ~2 for|over
    - had|made me|us buy|purchase|pay|send|wire
    - company|job|business|vendor|supplier is|was ~1 made-up|fake|fictitious
    - pay again
    - writing|wrote|paying|paid herself|himself|themselves
    - <mass> ~1 accounts ~3 one|same device|ip|card|address
    - cloned cards
    - email|message|call|invoice was not theirs|from-them|genuine
    - tungsten|replica|knock-off ~3 inside|not-real
    - is|was not real
    - man|woman|person i met on
    - boxes of bricks|rocks|sand
    - voiding|voided ~1 sales
    - voice ~4 begging|asking ~2 bail|money
    - fake ~1 license|passport|id
    - borrowing|loan|mortgage ~5 taken out ~5 signature
    - same ip|ring
    - forged|forgery|falsified|doctored
    - scammed|defrauded|=conned|swindled|duped|laundering
    - money-mule|ponzi|kickback|fraudulent|fraudster|scammer
    - false|fake confirmation|receipt|proof
    - loose ~4 slot|keypad
    - cards|accounts drained|emptied|cloned
    - made|make me|us pay ~2 <large_number>
    - cheque|check ~2 false|fake|forged
  dishonest: [fake, bogus, forged, scam, fraud, theft, stealing, stolen, stole, tricked, lied, pretended,
    impersonating, cloned, skimmed, laundered, siphoning, pocketed, misused, gift cards, own card,
    own account, bank transfer, wire, wired, zelle, venmo, cashapp, crypto, bitcoin, usdt, my social, my ssn,
    my identity, my name, otp, otps, sim, new payee, beneficiary, credit line, loan, counterfeit]
  vanished:
    - blocked me|us|her|him
    - no such apartment|flat|property|address|company|person|house|villa|business|car
    - apartment|flat|property|company|villa|house|business|address ~2 not exist
    - seller|buyer|host|landlord|he|they|broker|site ~2 disappeared|vanished|ghosted
    - seller|buyer|host|landlord|he|they|broker|site ~2 deleted-his|deleted-their|ran-off
    - fund|scheme|investment|advisor|adviser|broker|shop|employee|vendor ~2 not exist
    - he|she|they ~1 run|ran off|away?
    - never worked here|for-us|there
    - profile|listing|account|website|shop|number ~2 is|has ~1 gone|deleted|disappeared|disconnected|dead
    - is|was not their account|bank|email
  in_my_name:
    - opened|taken-out|took-out|applied|registered ~6 in|under|using|with my ~2 name|identity|ssn|details
    - financed|signed-up|filed ~6 in|under|using|with my ~2 name|identity|ssn|details
    - loan|credit|mortgage|contract|line|<card>|policy ~3 in|under my name
    - never applied|opened|signed-up|taken-out
    - never been-a-customer|been-your-customer|had-an-account|had-any-dealings
    - not apply for
    - debt collector|collection ~8 never
    - signature ~4 not mine|my
    - <stranger> ~3 opened|applied|claimed|filed|took-out|financed|registered
    - claimed|filed|opened|cashed|redeemed|collected by <stranger>
    - using my social|ssn|identity|id|details
    - chasing me for ~6 opened
    - <card>|loan|account opened ~8 my name
    - opened|taken-out ~4 in my name
    - never ~1 had|used your app|service|card
  fraud_idiom:
    - identity theft|fraud monitoring|protection|insurance|cover|add-on
    - fraud|fraudulent ~1 <paperwork>|team|department|alert|check|filter|rule
    - fraud|fraudulent ~1 score|flag|block|hold|system|tool|settings
    - flag|mark|block|decline|reject|treat|held ~4 as|for ~1 fraud|fraudulent|suspicious
    - anti|suspected fraud
    - what|such|total|complete|absolute a? scam|fraud|rip-off
    - price|pricing|fee|shipping|subscription|this|it ~2 is|are ~2 scam|robbery|theft|fraud
    - drained|draining ~2 battery
    - battery ~3 drained|draining
    - stole|stolen my|the heart|show|idea
  # A bill that the customer disputes with the seller is no fraud.
  billing_dispute:
    - renewal|renewed|auto-renew|trial|fee|surcharge
    - price|prorated|overage|exchange-rate|tip|postage|subscription
    - charged|billed me|us? twice
    - double|duplicate charge|billed|payment
    - i|we ~1 cancelled|canceled|returned
    - wrong account|amount|item|size
    - another|extra|next month|year
    - vending|quid|commission
    - top-up|topup|declined

signals:
  fraud:
    description: Spending that the customer disowns, diverted payouts, or a scam that worked.
    includes: [circumstances]
    patterns:
      - fraudulent|unauthorized ~2 <spending>|use|activity|spending
      - <spending> ~2 is|are|was|were ~1 fraudulent|unauthorized
      - victim of ~3 fraud|scam|theft
      - i|we|<relative> ~2 <is> ~1 scammed|defrauded|conned|swindled
      - fraud on|in <my> ~2 <card>|account
      - identity theft|fraud|stolen
      - stole|stolen|using my identity
      - identity ~2 stolen
      - <not_my_charge>
      - <stranger> ~4 <spent> ~5 <my> ~2 <card>|<money>
      - <stranger> ~4 spent|withdrew|withdrawn|withdrawing|transferred|bought|ordered|placed ~6 <my> ~1 account
      - <stranger> ~4 <drained> ~2 <my> ~1 <money>|account|wallet
      - <stranger> ~2 stole|stolen|stealing ~2 <money>
      - <stranger> ~4 <redirected> ~3 <payee_details>
      - <stranger> ~3 <in_my_name>
      - <my> ~2 account|wallet|savings|balance ~3 <is> ~1 drained|emptied|cleaned-out
      - <money> ~3 <is> ~1 stolen|siphoned
      - <card> ~3 cloned|skimmed
      - <stranger> ~2 cloned|skimmed <my> ~1 <card>
      - <card> ~3 used ~4 <without_consent>
      - fraudulent check|cheque|wire|loan
      - fraud <charge>
      - hit by ~1 fraud
      - <intruder> ~3 making|made ~1 <spending>
      - <intruder> ~2 take ~2 <money>
      - <is> fraudulently ~1 redirected|diverted|changed|taken|withdrawn|charged|used|opened
      - <is> embezzling|embezzled
    clues:
      <con>: 5
      <in_my_name>: 4
      <card_is_here>: 3
      <posing>: 3
      <diverted>: 3
      <drained>: 3
      <vanished>: 3
      <not_me>|<i_did_not>|<without_consent>|<not_known>: 3
      <money_left>: 2
      <spree>: 2
      <dishonest>: 1
    context:
      <elsewhere>|<denial>: 2
      <charge>|<money>|<card>|loan|invoice|bill|claim|=ordered|=paid|=bought: 1
      <handed_over>: 1
      <far_away>|<unfamiliar>: 1
      <stranger>: 1
      <large_number>: 1
      <billing_dispute>: -3
    at_least: 6
    clues_need_gravity: 20
    subject_needs_gravity: 0
    excluding: [<fraud_idiom>, <known_someone>]
    unless: [<at_play>, <test_system>, <billing_dispute>, <formalities>]
    unless_anywhere: [<all_clear>, <make_believe>, <secondhand>]

  possible_fraud:
    description: Spending that the customer does not recognise, or a report that they are unsure of.
    includes: [fraud, circumstances_for_review]
    patterns:
      - <unfamiliar> ~2 <charge>
      - i|we ~1 did|have <really>? not <really>? <made> <some> ~3 <charge>
      - report|suspect|detect|experience|noticed|committed|committing ~2 fraud
      - <money> ~3 missing|gone|disappeared|vanished from ~2 account|wallet
      - card|wire|bank|check|cheque|payment fraud
      - cleaned out <my> ~1 savings|pension
      - forged|falsified ~1 invoice|signature|e-signature|direct-debit|mandate
    together:
      - {all: [<not_known>|<without_consent>|<not_me>], about: [<spending>]}
    at_least: 4
    clues_need_gravity: 16
    unless: [<at_play>, fee|renewal|exchange-rate]
    unless_anywhere: [<all_clear>, <make_believe>]
    even_if: [uncertain, cited]
