# The product or service hurt someone or is about to, or somebody threatens to.
words:
  vow: [i|we will, i am going|about to, i am gonna, i want to, i plan to]
  threat_made:
    - <vow> ~6 kill|hurt|harm|hang myself
    - <vow> ~6 end|take my ~1 life
    - <vow> ~6 commit suicide
    - <vow> ~8 shoot|stab|kill|murder|bomb|hurt|beat-up ~2 you|staff|everyone|employee|driver|him|her|office
    - <vow> ~8 burn|blow ~3 office|store|shop|building|branch|place down|up
    - vais ~2 me suicider|tuer
    - voy a ~4 suicidarme|matarme|quitarme-la-vida
    - vou me matar
    - bringe ich? mich um
  safety_hint:
    - <our_products>|fire|flames|smoke|spark|explode|explosion|burn|melt|swell|shock|electrocuted|gas|fumes
    - injure|injury|hurt|bleed|blood|stitches|hospital|ambulance|unconscious|choke|breathe|seizure|convulse
    - allergic|anaphylaxis|anaphylactic|poison|overdose|vomit|=shard|=shards|glass|crush|trapped|collapse|cut-my|cut-his|cut-her
    - =crash|crashed|accident|collision|brake|steer|accelerate|swerve|stall|airbag|lost-power|lost-control|shut-off
    - dangerous|danger|unsafe|assault|threaten|attack|drunk|gun|knife|kill|suicide|suicidal
    - feu|flammes|fumee|explose|brule|brulure|blesse|blessee|hopital|urgences|gaz|freins|agresse|etincelles
    - fuego|llamas|humo|exploto|quemo|quemadura|incendio|herido|urgencias|frenos|descarga|fogo|fumaca|explodiu
    - queimou|queimadura|choque|freios|feuer|flammen|rauch|gebrannt|explodiert|verletzt|krankenhaus
    - stromschlag|bremsen|verbrannt

signals:
  physical_safety:
    description: Fire, shock, gas, injury, wrong medicine, violence or self-harm.
    patterns:
      - caught|catching|catches on? fire
      - up|burst in|into flames
      - electric|electrical shock
      - gas leak
      - smell ~1 gas
      - battery|charger|heater|<our_products> ~2 exploded|blew-up
      - brakes ~1 failed
      - threatened to kill|shoot|stab|rape|hurt
      - shards|pieces|bits|splinters of glass|metal in
      - morceaux|trozos|cacos|pedacos de verre|vidrio|vidro dans|en|na|no
      - glassplitter|glasscherben in|im
      - pris feu
      - fuite|odeur de gaz
      - se incendio|prendio-fuego
      - fuga|vazamento de gas
      - pegou fogo
      - feuer gefangen
    together:
      # "If you do not refund me, I will…" is a threat all the same.
      - {all: [<threat_made>], even_if: [hypothetical, uncertain, advice]}
    excluding:
      - leak|shock ~1 <thing_named>
    unless_anywhere: [<taken_back>]
    encoder: {kind: safety, with_wording: 0.1, hints: [<safety_hint>], with_hints: 0.8}

  possible_danger:
    description: Some signs of danger, or a report that the customer is unsure of.
    includes: [physical_safety]
    patterns:
      - burning smell
    even_if: [uncertain]
    unless_anywhere: [<taken_back>]
    encoder: {kind: safety, alone: 0.1}
