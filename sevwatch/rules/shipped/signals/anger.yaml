# The customer is angry.
signals:
  customer_angry:
    description: Anger, an insult, or a threat to leave, sue or complain in public.
    patterns:
      - angry|furious|livid|outraged|fuming|enraged|irate|infuriated|seething|incensed|appalled|disgusted|pissed
      - unacceptable|outrageous|disgraceful|disgrace|appalling
      - infuriating|ridiculous|pathetic|shambles|atrocious
      - incompetent|incompetence|insulting|shameful|abysmal|inexcusable|despicable|rip-off|ripoff|ripped-off
      - fuck|fucking|bullshit|wtf|shitty|goddamn
      - not acceptable|good-enough
      - fed up
      - sick and? tired? of
      - had enough
      - last|final straw
      - how dare you
      - i am|was ~1 mad
      - very|extremely|really|so|beyond|incredibly upset|annoyed|frustrated|unhappy|disappointed|dissatisfied
      - utterly|deeply|totally upset|annoyed|frustrated|unhappy|disappointed|dissatisfied
      - worst|terrible|horrible|awful|disgusting ~1 service|company|experience|support
      - is a|an ~1 joke|insult|outrage
      - you|your ~2 is|are ~1 useless|liars|thieves|clowns|idiots|crooks
      - never ~4 from|with you again
      - take|taking my|our business elsewhere
      - i|we demand
      - contact|call|hear-from|speak-to|involve my|our lawyer|solicitor|attorney
      - legal action
      - sue you
    excluding: [angry birds]
    even_if: [resolved, cited]
