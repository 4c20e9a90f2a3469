# The service has stopped for everyone.
words:
  service: [<our_services>, site, website, production, platform, service, system, app, application, api, portal,
    checkout, storefront, store, shop, server, dashboard, network, gateway, backend, phones, phone lines,
    tills, registers, terminals, =pos, sso, internet, broadband, email, cluster, database, dns, switchboard]
  people: [user, customer, staff, employee, agent, team, client, student, teacher, people, colleague, member,
    driver, nurse, doctor, clinician, tenant, seat, visitor, shopper, rep, cashier, operator,
    patient, player, subscriber, merchant, guest, caller, worker, courier, pupil, viewer, resident]
  places: [store, location, site, branch, office, region, clinic, restaurant, shop, warehouse, school, till,
    register, terminal, lane, outlet, depot, venue, hotel, campus, line, kiosk, scanner, reader, domain,
    website, server, instance, node, device, machine, phone, pump, gate, charger, screen, truck, building,
    app, service, system, country, pharmacy, ward, classroom, desk, tablet, cluster, zone, door, channel,
    entrance, turnstile, charge point, station, platform, vehicle, bus, van, mailbox, extension, pod, replica,
    tenant, hospital, surgery, floor, department, plant, facility, atm, camera, lock, meter, sensor, feed,
    market, flight, firm, counter, badge reader, workstation, computer, laptop, lab, room, property, gym,
    cinema, garage, dealership, locker, airport, premises, hostname, bike, scooter, lift, forecourt, volume,
    vm, courtroom, sim, title, key, endpoint, crane, unit]
  traffic: [request, call, page, endpoint, transaction, payment, order, checkout, login, attempt, query, url,
    message, email, job, connection, booking, card, webhook, build, deploy]
  everyone:
    - everyone|company-wide|org-wide|site-wide|sitewide|companywide|across-the-board|nationwide|worldwide
    - all|every|each single? of? <my>|the? ~2 <people>|<places>
    - whole|entire ~1 company|team|office|organization|org|staff|business|school|hospital|floor|warehouse
    - whole|entire ~1 fleet|chain|site|platform|center|centre|district|building|practice|department|factory
    - whole|entire ~1 plant|operation|town|city|village|area|region
    - whole|entire ~1 campus|university|network|estate|street|country|shift
    - all of us
    - <people>|<places> all
    - everywhere|globally
    - any ~2 <places>
    - <large_number> ~1 <people>
    - other|both ~1 <places> ~2 same|too
    - hundreds|thousands of <people>
    - every one of
    - for anyone
    - anyone in the
    - same for|at|in|with ~4 everyone|all|other|others
    - across the|our|all ~1 company|country|city|estate|network|business|trust|group|region|state
    - trust-wide|system-wide|citywide|statewide|county-wide|campus-wide|district-wide
    - whole|entire trust|store|shop|clinic|hotel|county|state
    - whole|entire island|thing|system|service|app|cluster|stack|restaurant
    - <number> <places>
    - all|whole|entire <my>? school|company|office|team|business
    - any of <my> ~1 <places>|firms|<people>
    - from anywhere
    - <large_number> <places>
    - whole|entire firm|agency|port|terminal
    - whole|entire call|contact centre|center
  all_traffic:
    - every single? ~2 <traffic>
    - all of? <my>|the? ~1 <traffic>
    - 100 percent? of? ~2 <traffic>|traffic|failure|error
    - on|for everything
    - even|including ~2 status page
    - everything
    - in or out
    - whatsoever
    - neither the ~2 nor
    - not a-single|one ~1 <traffic>|ticket|sale
  no_one:
    - no one
    - none of <my>|the|us ~2 <people>|<places>?
    - not one of them|us
    - none of them
    - not a-single|one ~1 <people>|<places>
    - no|zero <people>
    - none
  work: [log in, login, sign in, get in, get into, log into, log on, access, connect, work, check out,
    checkout, pay, buy, order, book, reach, use, load, open, take, process, place, do anything, get through,
    get past, clock in, complete, ring up, authenticate, make, receive, call, sell, trade, ship, dispatch,
    get on, do any, join, start, pick, pack, scan, print, send, check in, check, get, see, enter, submit,
    play, stream, run, go out, dial, ring, dispense, badge in, board, deploy, withdraw, transact,
    see anything, do their jobs, admit, bill, invoice, launch, boot, resolve]
  down: [down, offline, unreachable, unavailable, dead, inaccessible, unresponsive, dark, unusable, frozen,
    crashed, stopped]
  failing:
    - fail|erroring|time-out|timeout|crash|frozen|froze|declined|rejected|refused|bouncing|dropping
    - 500|502|503|504|500s|502s|503s|504s|5xx|bad-gateway|service-unavailable|connection-refused|server-error
    - blank|white|error page|screen
    - locked|kicked|logged out
    - stopped|stalled|hang|stuck|spinning|refusing|unreachable|crashloop|crash-looping|nxdomain
    - certificate|cert|license|domain ~2 expired
    - no ~1 internet|signal|service|calls|dial-tone|connection|connectivity|response|access|power
    - not loading|working|responding|connecting|going-through|load|connect|opening|resolving|resolve|starting
    - not coming-up|come-up|come-back
    - <cannot> <work>
    - get|see|return|throw|show ~3 error|spinner
    - will|would|does|do|did not <work>|start|boot|respond|go-through|come-up|sync
    - black|grey|gray|empty screen|page
    - dropped|fell|knocked off|offline
    - notready|not-ready|unhealthy|crashloopbackoff|bricked|boot-loop
    - bounce|spins|cuts-off|cut-off|engaged-tone|busy-tone
    - just spins|hangs|loads|rings
    - error
    - <is> ~1 blank|black|looping|spinning|broken
    - does|do|did nothing
    - loops|looping|failing-over|flapping|restarting|rebooting|not-work|only-loading|invalid|expired|denied
    - unavailable|offline|down
    - no web|mail|email|website|phones|app
    - not received|had|taken|processed|seen a-single|any|one
    - not answer|answering ~2 anywhere|requests|queries
    - out of service|order
    - fell over
    - lost your|the|all system|connection|service|connectivity
    - not served
    - 522|521|520|523|524|525
    - <cannot> collect|give|unlock|reconnect
    - will not reconnect|unlock
    - spinning|loading wheel|circle|screen
    - hung|errors-out|not-reachable|detached|not-found|401|403|is-a-brick|dead
    - unable to authorize|process|connect|serve
    - is silent
    - stopped responding altogether|entirely|completely
  standstill:
    - standstill|ground-to-a-halt|dead-in-the-water|paralyzed|paralysed|at-a-halt|grinding-halt
    - send|sent ~2 <people>|everyone|shift home
    - had|have|having to close|shut
    - <cannot> do any work|business
    - success-rate|throughput|count|volume|uptime|conversions ~6 zero|0
    - zero orders|sales|traffic|revenue
    - turn ~2 <people>|patients|guests away
    - turn away <people>|patients|guests
    - pen and paper
    - cash only
    - sitting|standing|sat ~1 idle|around
    - losing ~3 every|per|a|an|by-the minute|hour|second
    - <cannot> take|process|accept|ship|serve any|a-single? orders|payments|calls
    - <cannot> take|process|accept|ship|serve any|a-single? bookings|cards|sales|customers
    - <cannot> trade|operate|do-business|run-the-business
    - zero|no|not-a-single|not-one orders|sales|traffic ~3 since|for-the|in-the-last
    - zero|no|not-a-single|not-one transactions|calls|bookings|payments ~3 since|for-the|in-the-last
    - orders|sales|traffic|revenue ~3 to|at zero
    - business|production|operations|line|warehouse|work ~2 stopped|halted
    - queue|line ~2 out the door
    - downtime procedures
  knock_on:
    - <people>|trucks|lorries|ambulances|cars|passengers|crowd ~4 waiting|queuing|queueing|calling|complaining
    - <people>|trucks|lorries|ambulances|cars|passengers|crowd ~4 leaving|walking-out|stranded|screaming|stuck
    - losing ~2 money|sales|revenue|customers|orders|thousands|business
    - by hand
    - on paper
    - tried ~3 networks|browsers|devices|connections|mobile-data
    - status page ~3 green|says|shows
    - <large_number> people|fans|passengers|students ~1 outside|waiting|stuck
    - fleet|buses|trucks|flights ~3 grounded|stuck|cancelled|can-not|held
    - drivers|surgery|operations|deliveries ~3 grounded|stuck|cancelled|can-not|held
    - kickoff|kick-off|doors-open|on-air|lunch-service|dinner-service|opening-time|trading|deadline
    - phones|switchboard ~2 ringing
    - abandon
    - manually|tweeting|reproduced|normally-we|usually-we|eta|sla
    - on hold
    - black-friday|lunch-rush|dinner-rush|peak|go-live|launch|exam|payroll|sev1|sev-1|p1
    - hearings|surgeries|classes|operations|trading|flights|services ~2 suspended|cancelled|postponed
    - idle|backed-up|coned-off|on-its-hands|gate-shut
    - others|firms|everyone ~4 same
  operations: [production, dispatch, ambulance, warehouse, factory, clinic, hospital, ward, pharmacy, payroll,
    checkout, tills, trading, flights, check-in, exam, orders, sales, revenue, bookings, payments, patients,
    shipments, deliveries, customers, clients, call centre, call center, contact centre, business, live,
    domain, dns, emergency, 911, 999]
  nothing_works:
    - nothing ~2 load|work|respond|going-through|coming-through|getting-through|connect|coming-in|going-out
    - nothing ~2 resolves|moving|processed
    - <no_one> ~5 can|able-to|could ~1 <work>
    - <no_one> ~3 get|getting|receiving ~1 through|in|anything
    - <no_one> ~3 will|would ~1 <work>|start
    - none|neither ~7 work|working|loads|loading|connect|respond
    - not a-single|one ~2 will|can|has|is ~1 <work>|gone|come
    - not a-single|one ~1 <traffic> ~2 in|out|through
    - serving|getting|receiving|taking|processing no traffic|orders|calls|payments|requests
    - we <cannot> do anything
    - <no_one> ~8 can|able-to ~1 open|log|sign|access|work|connect|pay|use
    - not a-single|one ~5 work
    - not received|had|taken|processed a-single|any|one <traffic> ~2 since
    - ^no ~2 is|are? boarding|leaving|moving|running|unlocking
    - stopped receiving|getting|processing ~3 all|any|every
    - for|to any of our <people>
    - traffic|orders|sales ~6 off a cliff
    - ^no ~4 can reach|access|use|log|connect|open
    - not one ~1 cast|sent|made|taken|processed
    - no one ~1 is communicating|connecting
    - broadcasting silence|dead-air
    - not had one|a-single|any <traffic> in|for|since
    - line|link|primary ~3 failover|backup ~1 dropped|failed|down
    - ^no ~4 can bring-up|get-into|get-on|load
  outage_idiom:
    - scale|shut|power|slow|count|mark|narrow|break|write|drop|scroll|turn|calm|let ~2 down
    - down jacket|with|there|here
    - dark mode|theme|grey|gray|blue
    - dead link|pixel|battery|code|end
    - offline mode|access|use|maps|viewing
    - 500 ~1 pounds|dollars|euros|users|rows|items|points
    - down|offline for ~1 maintenance
    - scheduled|planned ~1 outage|downtime|maintenance
    - down to|by|arrow|payment|the-road|the-line|menu|vote
    - outage ~1 <paperwork>|history|credit|report|page|map|alert
    - power outage
    - get into them
    - traffic ~4 standstill
    - go down on
    - take|bring|put|switch ~4 offline
    - dead on arrival
    - i am ~1 offline
    - down <number>
    - will be ~1 offline|down|unavailable
    - blackout blind|curtain
  # Trouble that is narrower than an outage.
  partial:
    - only|just me|my|one|mine
    - everyone-else|colleagues|others|everything-else|rest-of ~4 fine|ok|okay|works|working|normal|normally
    - works|working|loads|fine ~2 on|in|from|for my|another|other|chrome
    - works|working|loads|fine ~2 on|in|from|for firefox|safari|desktop|mobile|everyone
    - production is fine|ok|unaffected|healthy|not-affected
    - occasionally|sometimes|intermittently|now-and-then|once-in-a-while
    - closed for|until
    - for the holidays
    - one|1 in <number>
    - everyone else can
    - is|are still working|fine|up
    - ^one of our|my
    - is|are|runs|very|bit|so slow|sluggish|laggy

signals:
  total_outage:
    description: The whole service is down, or nobody can use it.
    includes: [circumstances]
    patterns:
      - <my>|your|whole|entire ~2 <service> ~1 is|are|went|gone|been ~1 down|offline|unreachable
      - production|everything|site|website|platform|checkout is|has-been|went ~1 down|offline|unreachable
      - ^production|everything|site|website|platform|checkout down
      - <service> ~2 completely|totally|entirely|fully|hard|all down|offline|unreachable|unavailable
      - down|offline|unreachable|unavailable for ~1 <everyone>
      - <no_one> ~5 can|able-to ~1 log-in|login|sign-in|check-out|checkout
      - production|live|main|primary ~1 <service>|environment is|are|went|been ~1 down|offline|unreachable
      - critical|massive|widespread outage
      - complete|total loss of service
      - took|taken|knocked ~1 all|<my> ~3 <service>|domain|environment down|offline
      - took|taken|knocked <my> ~2 completely|totally|entirely down|offline
      - all <my> ~1 <service> is|are|went ~1 down|dead|offline
    clues:
      total|complete|full|major|global|production|company-wide|site-wide ~1 outage: 7
      production|everything|site|website|platform|checkout down|offline: 5
      <nothing_works>: 4
      <standstill>: 4
      <is>|went|gone ~2 <down>: 3
      outage|blackout: 2
      <failing>: 2
    context:
      <everyone>: 3
      <all_traffic>: 2
      <knock_on>: 2
      <operations>: 1
      <my>|your|the ~2 <service>: 1
      <partial>: -3
    at_least: 7
    clues_need_gravity: 20
    subject_needs_gravity: 0
    excluding: [<outage_idiom>]
    unless: [<test_system>, <at_play>, <formalities>]
    unless_anywhere: [<all_clear>, <make_believe>, <secondhand>, <partial>]
    even_if: [cited]

  possible_outage:
    description: A failure that may be affecting everyone.
    includes: [total_outage, circumstances_for_review]
    patterns:
      - we ~1 are|been ~1 down|offline
      - have|having|experiencing an outage
      - nothing ~1 loads|loading
      - ^server|app|service|system|the-server|the-app|the-service|the-system is|are down
    at_least: 5
    clues_need_gravity: 16
    unless: [<test_system>, <at_play>]
    unless_anywhere: [<all_clear>, <make_believe>]
    even_if: [uncertain, cited]
