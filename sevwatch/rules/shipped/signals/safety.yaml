# Somebody was hurt, or is about to be.
words:
  product: [<our_products>, charger, battery, device, unit, heater, cable, cord, plug, adapter, socket,
    outlet, phone, laptop, tablet, scooter, bike, ebike, kettle, toaster, oven, stove, cooker, fryer,
    microwave, dryer, washer, dishwasher, fridge, freezer, boiler, furnace, lamp, blanket, toy, power bank,
    powerbank, pack, motor, machine, appliance, blender, vacuum, speaker, headphones, earbud, watch, monitor,
    router, panel, inverter, thermostat, meter, wiring, wire, casing, car, vehicle, fan, iron, straightener,
    grill, treadmill, product, thing, hoverboard, dock, brick, purifier, humidifier, case, base, engine, wall,
    lid, mattress, hob, lift, elevator, escalator, seat, pram, stroller, cot, crib, ladder, tyre, tire, saw,
    drill, mower, forklift, concentrator, wheelchair, hoist, cream, supplement, helmet, harness, gate, door,
    rail, balcony, cylinder, pump, generator, candle, e-scooter, robot, press, conveyor, crane, van, bus,
    truck, motorbike, moped, airbag, bumper, pole, mains, fusebox, fuse box, radiator, fireplace, barbecue,
    bbq, kiln, chainsaw, blade, trampoline, bunk, highchair, carrier, sling, dummy, pacifier, teether, rattle,
    lotion, serum, dye, shampoo, detergent, chemical, medicine, tablets, pills, capsules, inhaler, syringe,
    implant, vape, rope, carabiner, pool, sauna, stairlift, shower, glass]
  dependant: [<relative>, infant, newborn, patient, resident, year old, month old, boy, girl, pupil, elderly,
    pregnant, diabetic, disabled, wheelchair, dog, cat, puppy]
  person: [<dependant>, i, me, we, he, she, him, her, friend, customer, employee, worker, guest, passenger,
    colleague, operator, technician, student, someone, man, woman, people, rider, staff]
  body: [hand, finger, thumb, arm, leg, face, eye, skin, head, foot, feet, wrist, ankle, neck, lip, tongue,
    throat, mouth, ear, scalp, palm, thigh, knee, chest, tooth, teeth, rib, collarbone, hip, forehead, toe,
    shoulder, cheek, chin, nose, forearm, gum, elbow, jaw, skull, spine, stomach, belly, hair, fingertip,
    nail, her back, his back, my back, lungs, airway, vertebra, vertebrae, pelvis, femur]
  fire:
    - catch|caught on? =fire|alight|light
    - burst|went|go|up into|in flames
    - set ~2 on-fire|alight|fire-to
    - started|caused a ~1 =fire
    - flames|ignited|combusted
    - smoke ~2 coming|pouring|came|billowing|poured|rising|comes
    - started|began|is|was|keeps smoking|sparking|smouldering|smoldering|arcing
    - sparks ~2 flew|flying|came|coming|shot|shooting|everywhere
    - threw|throwing|shot|shooting|spitting|spat|saw sparks
    - filled|full|filling with|of smoke|fumes
    - is|was|are|still on-fire|burning|ablaze|alight
    - black|thick|white smoke
    - burned|burnt ~2 down|hole
    - during|in a ~1 =fire
    - went off like a firework|bomb|rocket
  overheating:
    - melted|melting|scorched|scorch|charred|singed|sparked
    - sparks|sparking|smoking|smoked|smoke|exploded|blackened
    - swollen|swelling|swelled|bulging|puffed|ballooned|hissing|sizzling|blew-up|red-hot
    - burning|burnt|burned|electrical|acrid ~1 smell|odor|odour|mark|hole|plastic
    - smell ~2 burning|burnt|smoke
    - too hot to touch|hold
    - exposed|bare|live wire|wiring|copper
    - overheat|glowing|scalding|boiling|fumes|crackling|blew-off|blew-out
    - bang|banged|flash|flashed|soot|sooty|stinks|stank|stench|acrid|warped|bubbling|smouldering|smoldering
    - arcing|shorted|short-circuit|tripped-the|tripping-the
    - black|brown mark|marks
    - very|extremely|dangerously|really|burning|boiling|so hot
    - leaking acid|fluid|chemical
    - splitting|split|bursting|coming open|apart
  shock:
    - electric|electrical shock
    - electrocuted|electrocution|zapped
    - got|get|gave|give|felt|received ~3 shock|jolt ~2 from|off|when|through|every|up
    - gave|give <person> a ~1 shock|jolt|zap
    - shocked me|him|her|my ~3 when|twice|through
    - tingle|tingling ~3 touch
    - casing|case|metal|frame|handle|door is live
    - water ~4 into|onto|through ~2 socket|fuse|electrics|wiring|outlet|panel
  gas:
    - smell|smelling|stink|reek ~2 gas|rotten-eggs|propane
    - gas|propane|fuel|petrol|gasoline smell|leak|odor|odour
    - leaking gas|fuel|petrol|propane|acid
    - carbon monoxide ~3 alarm|detector|poisoning|reading ~2 going|went|sounding|beeping|triggered
    - =co alarm|detector ~2 going|went|sounding
    - alarm|detector ~4 going|went|goes off
    - carbon monoxide
    - hissing ~4 meter|pipe|valve|cylinder|tank
    - rotten egg|eggs
  wound: [burn, blister, cut, slice, gash, lacerate, scald, crush, fracture, sever, bruise, puncture, pierce,
    dislocate, sprain, broke, broken, chipped, trapped, swelled, swollen, bleeding]
  injury:
    - <wound> my|his|her|their ~2 <body>
    - <body> ~3 burned|burnt|blistered|bleeding|scalded|sliced
    - <body> ~3 crushed|fractured|gashed|swelled|swollen|swelling
    - burn|blister|cut|gash|welt|rash ~1 on|to|across|all-over my|his|her|their ~2 <body>
    - <person> ~2 was|were|got|been|is|am ~1 injured|burned|burnt|scalded|poisoned|bleeding|concussed|maimed
    - injured|burned|burnt|scalded|poisoned my|our|a ~2 <person>
    - second|third|2nd|3rd|chemical degree? burn
    - broken|fractured|dislocated <body>
    - needed|need|got|has|had|required ~2 stitches|surgery
    - serious|severe|head injury
    - concussion|amputated|skin-graft
    - <body> ~1 is|was broken|cut|burning|raw|numb
    - blood ~2 from|everywhere|all-over|on-the|pouring
    - hit|struck|caught|pinned|landed-on|fell-on ~1 <person> ~3 <body>
    - all over ~3 <body>
    - in|into my|his|her eye
    - <cannot> move|feel|bend|use|open his|her|my|their ~1 <body>
    - <body> ~2 stuck|trapped|caught|wedged|pinned|jammed
    - skin off|came-off|peeled
    - took|taken|tore|ripped|sliced ~3 off ~2 <body>
    - banged|smashed|split|hit his|her|my|their ~1 head|face|skull
    - tip of his|her|my finger|thumb|toe
    - into the roof of my mouth
    - lose|lost|get ~2 sight|hearing|finger|eye
    - cracked|crushed|shattered ~1 <body>
    - cut|split|gashed head|lip|chin|forehead
  collapse:
    - anaphylaxis|anaphylactic|epipen|epi-pen|seizure|convulsing|unconscious|overdose|fainted|passed-out|hives
    - allergic|severe|bad reaction
    - <cannot>|struggling-to|hard-to|barely|stopped breathe|breathing
    - trouble|difficulty breathing
    - throat|lips|tongue|face ~2 closing|closed|swelled|swelling|swollen
    - choked|choking|vomiting|throwing-up|threw-up|wheezing|turned-blue|going-blue|food-poisoning
    - chest pain
    - went|turn|go blue|grey|limp|floppy|purple
    - <cannot>|hardly|barely|not wake|rouse him|her|up
    - in|down|blocking her|his|my throat|airway|windpipe
    - not breathing|responding-to-me|waking
    - hypo|hypoglycemia|hypoglycaemia|ketoacidosis|coma|hypothermia|heatstroke|cpr|heimlich
    - <person> ~2 collapsed|unresponsive|dizzy|swallowed
    - found ~1 <dependant>|him|her ~2 grey|gray|blue|floor|cold|unresponsive|slumped
    - gasping|sats|oxygen-level|blacked-out|lost-consciousness|drowning|drowned|heart-attack|cardiac
    - had|having a stroke|fit
    - liver|kidney|heart|organ|lung ~2 failing|failure|damage
    - turned|gone|going yellow
    - airlifted
    - resuscitated|naloxone|narcan|defibrillated|intubated|ventilated
  unwell:
    - sick|ill|unwell|dizzy|dizziness|drowsy|nausea
    - nauseous|headache|lightheaded|faint|feverish|diarrhea|diarrhoea
    - rash|blister|bleeding|bled|blood|bruised|swelling|coughing|slurring|gagging|screaming|agony|pain|wound
    - injured|injury|hurt|burned|burnt|scalded|poisoned|swallowed|strangled|died
    - shaking|trembling|getting-confused|disoriented|weeping|peeling|itching|welts|numb|sore|stinging|blind
    - blurry-vision|deaf|palpitations|sweating|pale|limp|cramps|fever|infection|on-a-drip|breathless|unsteady
    - scar|graze|gash|sprained|whiplash
    - pulse|heart-rate is
  emergency_care:
    - doctor|medic|x-ray|surgeon|stitches|burns-unit
    - ambulance|paramedic|emergency-room|urgent-care|intensive-care|icu|hospitalized|poison-control
    - fire brigade|department|service|crew|extinguisher
    - firefighter|extinguisher|evacuated
    - to|in|at|from the? hospital|=er|a&e|casualty|emergency|vet
    - called|rang|dialed|dialled|calling 911|999|112|000|111
    - being|been|was checked over|out
    - nurse|=gp|clinic said|says
  contaminant:
    - glass|metal|razor|needle|blade|shard|screw|staple|nail ~4 in|inside ~3 <food>
    - shard|piece|sliver|bit|fragment of ~1 glass|metal
    - undeclared|unlabelled|unlabeled|unlisted ~1 allergen|nut|peanut|milk|egg|sesame
    - button|coin battery|cell
    - magnet|bead|screw|battery|eye|piece|part|cap ~4 came|fell|comes|broke|popped|detached off|out|loose
    - mold|mould|maggot|raw-chicken|bleach|chemical-taste|rat-poison|tampered
    - nut|peanut|gluten|dairy|sesame|egg|allergen free ~8 contain|had|has|found|full-of
    - needle|glass|razor|blade|nail|screw|wire|pin ~2 baked|hidden|embedded|cooked in|into
  food: [food, meal, jar, salad, soup, sandwich, burger, pizza, bottle, drink, formula, cereal, bar, pouch,
    bread, rice, sauce, puree, bowl, yogurt, curry, cake, dish, tin, snack]
  wrong_medicine:
    - wrong|double|incorrect|twice-the|ten-times|someone-else ~2 dose|dosage|medication|medicine|drug|pills
    - wrong|double|incorrect|twice-the|ten-times|someone-else ~2 tablets|strength|insulin
    - label|box|bottle|prescription ~4 mg|5mg|10mg|dose ~8 tablets|pills|inside|capsules
    - tablets|pills|capsules|medication|dose|dosage ~5 wrong|different|double|stamped|someone-else|not-mine
    - tablets|pills|capsules|medication|dose|dosage ~5 not-his|not-hers|too-high
    - too much insulin|medication|morphine
    - run|ran|running|is out of ~1 insulin|oxygen|medication
    - been taking them|it|these
    - gave|delivered|dosed|dispensed|injected ~2 units|mg|ml|bolus|dose
    - blood sugar|glucose|pressure ~3 dropped|low|high|crashed
    - delivered|infused|gave ~4 morphine|insulin|fentanyl|heparin|chemo
    - medication|medicine|tablets|pills|drug in-place-of|instead-of
  allergy: [allergic, allergy, coeliac, celiac, allergen, peanut, shellfish, sesame]
  lifeline: [insulin, pump, oxygen, ventilator, pacemaker, defibrillator, dialysis, cpap, glucose, fall alarm,
    fall detector, pendant, panic button, sos button, nurse call, smoke alarm, smoke detector, life support,
    emergency call, emergency button, medical alert, airbag, seatbelt, seat belt, harness, concentrator,
    feeding tube, heart monitor, apnea, apnoea, baby monitor, sprinkler, fire alarm, fire exit, fire door,
    911, 999, 112, careline, infusion, heating, nebulizer]
  failed: [failed, failing, stopped, not work, not go off, not sound, not alarm, not alert, not trigger, dead,
    shut off, shut down, cut out, not connect, not deliver, malfunction, not deploy, no alarm, unlatched,
    shuts itself, blocked, chained, silent, did nothing, never came, no one came, not go through, offline]
  gave_way:
    - brake|steering|throttle|accelerator ~3 failed|stuck|locked|jammed|gave-out|cut-out|stopped-working
    - brake|steering|throttle|accelerator ~3 not-work|went|nothing
    - no brakes
    - pull|squeeze|press|hit|apply ~2 brake ~5 nothing
    - steering|wheel|throttle ~2 locked|blocked|seized|not-turn|froze
    - guard|interlock|cutoff|emergency-stop ~4 failed|not-work|not-stop|bypassed|released|opens|came-undone
    - e-stop|safety-switch|latch|clip ~4 failed|not-work|not-stop|bypassed|released|opens|came-undone
    - ceiling|balcony|scaffold|scaffolding ~3 collapsed|fell|falling|came-down|gave-way|sagging|closed-on
    - stairs|roof|railing|shelving|racking|platform|gate|door ~3 collapsed|fell|falling
    - stairs|roof|railing|shelving|racking|platform|gate|door ~3 came-down|gave-way|sagging|closed-on
    - started|moved|moving|starts ~3 <by_itself>
    - accelerated|accelerates ~2 itself|its-own
    - wheel|handlebar|fork|stem|blade|rung ~3 snapped|came-off|flew-off|fell-off|gave-way|detached|sheared
    - strap|buckle|harness|railing|rail ~3 snapped|came-off|flew-off|fell-off|gave-way|detached|sheared
    - crib|cot|ladder|chair|stroller|pram|highchair|bed|shelf ~3 collapsed|tipped|toppled|gave-way|folded
    - dresser|wardrobe|seat|swing ~3 collapsed|tipped|toppled|gave-way|folded
    - trapped|stuck|locked in|inside the|a|your ~1 lift|elevator|car|vehicle|freezer|sauna
    - brake ~2 not respond|engage|stop|bite|hold
    - folded up? <by_itself>|while
    - folded|collapsed|buckled|snapped under|beneath me|him|her
    - buckle|harness|latch|door|strap ~1 pops|opens|releases|undoes ~1 <by_itself>
  accident:
    - threw|flung|knocked me|him|her|<relative> off|over|down
    - crashed|went|ran|swerved|slammed|go into|in ~4 van|car|wall|traffic|barrier|ditch|tree|truck|bus|road
    - highway|motorway|downhill|freeway|mph|in-traffic|oncoming
    - <person> ~1 fell|slipped|trapped|collapsed
    - fell|tipped|toppled|landed|collapsed ~1 on|onto ~1 <person>
    - <person> was|got|were thrown|flung|hit|knocked|trapped|pinned|dragged|struck|caught
    - carriageway|interstate|junction|roundabout|at-speed|while-driving|while-riding
    - fast|middle|outside lane
    - ran|run|jumped ~2 red light
    - driving|drove ~2 recklessly|dangerously|erratically|wrong-way|wrong-side
    - speeding|texting-while|rail-track|level-crossing
    - dragging|dragged him|her|me
    - fall|fell ~1 <number> metres|meters|feet|floors
    - fell to the ground|floor
    - on|onto concrete
    - over the handlebars
    - hurt|injured his|her|my|their ~1 <body>|back
    - sucked|pulled|dragged ~2 under
    - falling|fell|falls asleep ~6 wheel|driving|hit|lane
    - driver ~2 falling asleep
    - rumble strip
    - crossing the road
  mishap:
    - came|come|comes|pulled|broke|tore|ripped|sheared ~1 off|away|apart|loose|out-of-the-wall|undone
    - popped|flew|swung|burst|sprang open|off|out|apart
    - snapped|collapsed|toppled|tipped-over|buckled|gave-way|shattered|lurched|jerked|plunged|plummeted
    - derailed|flipped|jammed
    - dropped|fell ~2 floors|feet|metres|meters|storeys|stories
    - jumped|shot|sped|surged|accelerated ~5 speed|forward
    - stop|off|emergency|kill ~1 key|button|switch ~2 did-nothing|not-work|not-respond|failed
    - shut|switch|cut|turn itself off|out|down
    - never|not ~1 tightened|secured|bolted|earthed|grounded|capped|isolated
    - would|will not stop|turn-off|switch-off|shut-off
    - no alarm|warning|alert
    - sharp|jagged|razor-sharp edge|metal|point|wire
    - lost|loses|losing ~1 power|control|steering|brakes|grip|balance
    - restarted|started|moved|closed|reversed|dropped|fell|swung|came-down ~2 while|with|on|onto
    - side|bar|rail|seat|arm|leg|frame|lid|top ~1 dropped|fell|broke|bent|cracked|slipped|folded
    - stalled|skidded|swerved|veered|fishtailed|spun-out|rolled-away|overturned|tipped|slipped|wobbled|sagging
    - dangling|hanging-from|unravelled|frayed
    - no heating|heat|water|power|electricity|hot-water ~3 days|weeks|since
  near_miss:
    - only just caught|missed|got|managed|avoided
    - nearly|almost|narrowly ~2 hit|fell|crashed|died|killed|lost|missed|went|drowned|crushed
    - could|would have ~1 killed|died|burned|hurt|injured|fatal|worse
    - going-to|will|could get|be ~1 hurt|killed|injured
    - going to die|kill
    - lucky|luckily|thank-god|miracle
    - floors|storeys|stories up
    - hazard|dangerous|unsafe|deathtrap|death-trap|not-safe|life-threatening|lethal
    - had to get|climb|jump out
  danger_idiom:
    - burn|burnt ~1 out|through|rate|down-chart|question|bridges|money|cash|cd|dvd|calories
    - was|been|got burned|burnt by|before
    - sales|team|inbox|phone-lines|notifications|feed|post|business ~3 exploded|blew-up|on-fire|caught-fire
    - demand|bill|costs|build|job|test ~3 exploded|blew-up|on-fire|caught-fire
    - smoke test|free|grey|gray|color|colour|flavor|flavour|alarm|detector
    - smoking gun|hot|deal|area|room
    - smoked salmon|paprika|glass|cheese
    - sparked|sparks ~1 joy|interest|idea|debate|conversation
    - sticker|bill|price|culture shock
    - arm and a leg
    - bleeding money|cash|edge|customers
    - choked|choking on ~2 file|input|data|json|csv|request|coffee
    - nearly|almost fainted|passed-out|choked
    - mouth|tongue on fire
    - ears|eyes are bleeding
    - sick of|and-tired|leave|day|pay|note
    - pain in|point
    - a|real|such-a headache|pain
    - blood|burnt red|orange|sienna
    - shock ~5 bill|quote|price|invoice|renewal|total
    - hurt ~1 business|sales|feelings|performance|ranking
    - battery|phone|laptop|it|process|server died
    - kill|shoot myself laughing
    - is|so|absolutely sick|fire
    - dying for|to
    - nearly|almost had a heart attack
    - choke lever|valve|point
    - choking|burn|injury|fracture ~1 poster|dressing|type|cream|kit
    - bath bomb ~1 exploded
    - choked with
    - fire engine|sale|drill|stick|tv|tablet|pit
    - injection mould|mold
    - cpr|first-aid course|class|training
    - fake blood
    - blackout|window|roller blind
    - that|it hurt
  # Harm that explains a routine request, and that the product did not cause.
  excuse:
    - because|since|as|while ~3 was|been|am|is in the? hospital
    - pause|freeze|suspend|postpone|reschedule|extend|defer ~3 membership|subscription|booking|deadline|plan
    - pause|freeze|suspend|postpone|reschedule|extend|defer ~3 trip|class|lesson|appointment|delivery
    - waive ~3 fee|charge
    - missed ~2 payment|deadline|appointment|class|delivery|flight|window
    - <secondhand>
    - skiing|football|soccer|rugby|hiking|tennis
    - running|jogging|cycling-holiday|gardening|basketball|netball|at-work
    - will not be using|able-to-attend|able-to-come

signals:
  physical_safety:
    description: Fire, shock, gas, injury, a dangerous failure, violence or self-harm.
    includes: [circumstances]
    patterns:
      - <violence>|<self_harm>
      - <product> ~4 <fire>
      - <product> ~2 exploded
      - got|get|gave|received|had ~3 electric|electrical shock
      - smell|smelling ~2 gas
      - gas leak
      - gas <is> leaking
      - <product> ~1 on =fire
      - <is> electrocuted
      - serious|severe|bad burns|injury|injuries from
      - cut|sliced|chopped off my|his|her ~1 finger|thumb|toe|hand
    clues:
      <fire>|<shock>: 5
      <injury>: 5
      <collapse>: 5
      <gave_way>: 5
      <lifeline> ~5 <failed>: 5
      <gas>: 4
      <missing_person>: 4
      <wrong_medicine>: 4
      <contaminant>: 4
      <overheating>: 3
      <emergency_care>: 3
      <accident>: 3
      <near_miss>: 3
      <menace>: 3
      <mishap>: 2
      <unwell>: 2
    context:
      <allergy>|<lifeline>: 2
      <product>|<food>: 1
      <dependant>: 1
      <body>: 1
      <by_itself>: 1
      driver|courier|host|man|stranger: 1
      <excuse>: -4
      <own_doing>: -1
    at_least: 6
    clues_need_gravity: 20
    subject_needs_gravity: 0
    excluding: [<danger_idiom>]
    unless: [<at_play>, <formalities>]
    unless_anywhere: [<all_clear>, <make_believe>, <secondhand>]

  possible_danger:
    description: A hazard or a symptom without the rest of the story.
    includes: [physical_safety, circumstances_for_review]
    patterns:
      - fire|safety|choking|shock|strangulation hazard
      - burning|burnt|electrical ~1 smell
      - cut|burned|burnt|scalded my|his|her ~1 <body>
      - =ignited
      - live wire
      - needed|required ~1 stitches|an-ambulance
      - it|they|one ~1 caught-fire|caught-alight|burst-into-flames|went-up-in-flames
      - <person> ~2 convulsing|unconscious|not-breathing|keeled-over|lost-consciousness
      - <cannot>|hardly|barely wake|rouse him|her
      - crushed|mangled|severed|amputated ~1 my|his|her|our|worker ~2 hand|finger|arm|leg|foot|thumb
      - <person> ~1 trapped|pinned|buried|crushed under|beneath|underneath|between
      - petrol|gasoline|fuel|diesel|acid|ammonia|chlorine ~1 gushing|pouring|spraying
      - botulism|anaphylactic-shock
      - <worker> ~8 not ~4 let me|her|us out
    at_least: 4
    clues_need_gravity: 16
    unless: [<at_play>]
    unless_anywhere: [<all_clear>, <make_believe>]
    even_if: [uncertain, cited]
