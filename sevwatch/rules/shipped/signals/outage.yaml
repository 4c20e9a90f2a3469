# A whole business, or many people, cannot use the service.
words:
  whole_service: [<our_services>, site, website, platform, service, system, api, checkout, store, shop, server]
  outage_hint:
    - <our_services>|down|outage|offline|unreachable|unavailable|standstill|dead|frozen|blackout
    - no-one|none-of|everyone|whole|entire|all-our|all-of-our|all-users|all-customers|all-staff
    - every customer|user|store|shop|branch|office|till|request|order|employee
    - panne|coupure|hors-service|personne|aucun|aucune|tous|toute|tout-le|caido|caida|nadie|ningun|ninguna|todos
    - fora-do-ar|caiu|ninguem|nenhum|nenhuma|ausfall|ausgefallen|totalausfall|niemand|alle|keiner|ganze

signals:
  total_outage:
    description: Nobody can use the service.
    patterns:
      - production ~1 <is>? ~1 down|offline
      - our ~2 <whole_service> <is>|went|gone ~1 down|offline
      - <our_services> <is>|went|gone ~1 down|offline
      - down for all|every ~2 customers|users|staff|stores
      - total|complete outage
      - none of our ~1 customers|users|staff|stores can
      - production ~2 en panne
      - produccion ~2 caida
      - producao ~2 fora-do-ar|caiu|parada
      - produktion ~2 ausgefallen|steht-still
      - totalausfall|panne-totale|caida-total
    unless: [staging|sandbox|localhost]
    unless_anywhere: [<taken_back>]
    encoder: {kind: outage, with_wording: 0.1, hints: [<outage_hint>], with_hints: 0.8}

  possible_outage:
    description: Some signs of an outage, or a report that the customer is unsure of.
    includes: [total_outage]
    even_if: [uncertain]
    unless: [staging|sandbox|localhost]
    unless_anywhere: [<taken_back>]
    encoder: {kind: outage, alone: 0.1}
