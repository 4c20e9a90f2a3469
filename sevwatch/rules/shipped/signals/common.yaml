# Word lists that several kinds of report share.
words:
  # Give these two your own product's names, in the rubric that extends this one.
  our_services: []
  our_products: []

  my: [my, our]
  is: [is, are, was, were, be, been, being, got, gets, getting, keeps, seems, seem, appears, appear, looks]
  intruder: [hacker, attacker, intruder, scammer, fraudster, thief, thieves, criminal, hijacker, impostor,
    imposter, impersonator, bad actor, threat actor, con artist, conman, crook, perpetrator,
    adversary, gang]
  unnamed_person: [<intruder>, someone, stranger, some guy, another person, unknown person]
  # "It was not me", in the five languages.
  disowning:
    - not by|from? me|mine|us|ours
    - i|we did|have|had? never|not ~1 make|authorize|approve|request|ask|order|change|open|sign|apply|place|do
    - not ~1 recognize
    - without my|our ~1 knowledge|permission|consent|authorization
    - unauthorized|unknown|unrecognized|<unnamed_person>
    - quelqu-un|quelquun|inconnu|inconnue|pas-moi|mon-insu|alguien|desconocido|no-fui|no-reconozco|no-hice
    - alguem|desconhecido|nao-fui|nao-reconheco|nao-fiz|jemand|fremde|fremder|unbekannte|unbekannter
  hacking_word: [hack, hacker, compromised, hijack, pirate, piratee, piratees, piratage, hacke, hackeado,
    hackeada, hackearon, hackeo, pirateada, hackearam, invadida, invadido, invadiram, gehackt, gekapert,
    kompromittiert, hackerangriff]
  taken_back: [false alarm, never mind, nevermind, panic over, ignore my last|previous|earlier,
    turn out ~3 was|were ~1 me|my|our, it|that was just|actually|only me, fausse alerte, falsa alarma, fehlalarm]
  # A report's words as the name of something that is sold, written or practised.
  thing_named: [policy, policies, notification, insurance, protection, prevention, detection, detector, alarm,
    sensor, training, plan, clause, procedure, response, scanner, coverage, template, feature, module, product,
    simulation, drill, exercise, webinar, monitoring, questionnaire, team, department, kit, test]
