# For banks, cards and wallets, where a lost card or an odd line on a statement may be fraud under way.
extends: [default]
version: payments-2

words:
  card: [card, visa, mastercard, amex, paypal]
  carried: [card, wallet, purse, handbag, bag, phone, smartphone, iphone, mobile, cellphone, device, belongings,
    things, checkbook, chequebook]
  card_data:
    - <card> ~1 details|number|information|data
    - =pin|cvv
  statement_line: [<money_moved>, withdraw, direct debit, standing order, merchant, retailer, vendor, seller]
  disown_verb: [make, do, authorize, approve, place, set up, complete, create, send, withdraw, take out, spend,
    buy, purchase, agree to, sign up]
  not_recalled:
    - do|does|did|can not recognize|remember|recall|identify|place
    - not familiar with
    - no memory|recollection|knowledge of
    - not responsible for
    - not know|understand|sure ~1 where|what ~5 from|for
    - no idea ~1 where|what
  out_of_place: [unknown, unfamiliar, unrecognized, strange, suspicious, weird, odd, unusual, mysterious, mystery,
    random, fishy, unexplained, unexpected, bogus]
  card_back:
    - found|located|recovered ~2 it|card|wallet|phone
    - reactivate|re-activate|unfreeze|relink|re-link|turned-up
  # Held by a machine, or still on its way.
  card_elsewhere:
    - in|by|inside the|an|a? atm|machine|mail|post|delivery|transit
    - arrive|delivered|delivery|swallowed|not-received
  # The bank's own fees and card checks, which look odd and are not fraud.
  bank_charge:
    - fee|exchange-rate|interest|commission|pending|extra|additional|refund|top-up|topup|declined
    - 1|1.00|one|a pound|euro|dollar
    - =1|1.00

signals:
  card_stolen:
    description: A card, or the phone or wallet that holds one, was stolen or copied.
    patterns:
      - <my> ~2 <carried>|<card_data> ~4 stolen|snatched|nicked|pickpocketed|swiped-from
      - <carried>|<card_data> was|were|got|been? stolen
      - stole|stolen|snatched|nicked|pinched <my> ~2 <carried>|<card_data>
      - <unnamed_person> ~2 took|taken|copied|cloned|skimmed <my> ~2 <carried>|<card_data>
      - <unnamed_person> ~2 copy|clone|duplicate of <my> ~1 <card>
      - <my> ~1 <card>|<card_data> ~3 compromised|copied
      - i|we ~2 was|were|got|been ~1 mugged|pickpocketed|robbed
    unless_anywhere: [<taken_back>, <card_back>]

  card_at_risk:
    description: A card or phone is lost, or somebody else may have its details.
    includes: [card_stolen]
    patterns:
      - lost|misplaced|mislaid|dropped|losing ~2 <my>|a|the ~2 <carried>
      - lost|stolen|missing|compromised|misplaced ~2 <carried>
      - <carried> ~4 lost|missing|gone|misplaced|stolen|taken|disappeared|vanished|compromised|fell-out
      - can|could not find|locate <my> ~2 <carried>
      - left|forgot <my> ~1 <carried> at|in|on|somewhere|behind
      - no longer have <my> ~1 <carried>
      - <unnamed_person>|people|anyone ~5 using|used|=has ~4 <my> ~2 <card>|<card_data>|details|information|account
      - <unnamed_person>|people|anyone ~5 access|got|gotten|stole|found|knows ~4 <my> ~2 <card>|<card_data>|details
      - <unnamed_person>|people|anyone ~5 access|got|gotten|stole|found|knows ~4 <my> ~2 information|account
      - freeze|block|lock|stop|disable|suspend ~2 <card>|account ~2 immediately|now|asap|urgently|right-away
      - theft|mugging|pickpocket|skimmer
    unless: [<card_elsewhere>]
    unless_anywhere: [<taken_back>, <card_back>]
    even_if: [uncertain, advice]

  payment_not_recognised:
    description: A payment, direct debit or withdrawal that the customer questions or disowns.
    includes: [possible_fraud]
    patterns:
      - <statement_line>|cash|money ~8 did|have|had not <disown_verb>
      - i|we ~2 did|have not <disown_verb> ~3 <statement_line>|cash|money
      - i|we never <disown_verb> ~3 <statement_line>|cash|money
      - not think i ~1 made|did|authorized ~2 <statement_line>
      - <out_of_place> ~2 <statement_line>|activity
      - <statement_line> ~6 is|looks|seems|look|seem ~1 <out_of_place>
      - not my <statement_line>
      - dispute ~3 <statement_line>
      - what|who is|are this|these|that ~2 <statement_line>
      - where ~2 <statement_line> ~2 come from
      - money|cash|funds ~2 missing|taken|gone|stolen ~1 from|of ~2 account|<card>
      - missing money|cash|funds from
      - fraud|fraudulent ~3 <my> ~1 account|<card>
    together:
      - all: [<not_recalled>|never-heard-of]
        about: [<statement_line>]
        within: passage
      - all: [not-me|not-mine|not-by-me|without-my-permission|never-been]
        about: [<statement_line>|cash|money|<card>]
        within: passage
      - all: [i ~1 did not ~1 do|make|authorize it|this|that|them]
        about: [<statement_line>|cash|money]
        within: passage
      - all: [says|saying|shows|showing|said ~2 i ~1 withdrew|made|took|got|paid|spent]
        about: [i did not]
        within: passage
    unless: [<bank_charge>]
    unless_anywhere: [<taken_back>]
    even_if: [uncertain, advice, resolved]

rules:
  - id: card-stolen
    rule: IF card_stolen THEN P1
    category: [fraud, financial]
    examples:
      match: [My wallet was stolen on the train, Someone has cloned my card]
      no_match: ["Is there a fee to replace a card if it is ever stolen?"]
  - id: card-at-risk
    rule: IF card_at_risk AND NOT card_stolen THEN P1
    mode: review
    category: [fraud, financial]
    examples:
      match: [I can't find my card anywhere, "What should I do if my phone is stolen?"]
      no_match: ["I lost my card but found it again, can I reactivate it?", Was my card lost in the post]
  - id: payment-not-recognised
    rule: IF payment_not_recognised AND NOT fraud THEN P1
    mode: review
    category: [fraud, financial]
    examples:
      match: [There is a direct debit I don't remember, I want to dispute a withdrawal]
      no_match: [What is this transfer fee for]
