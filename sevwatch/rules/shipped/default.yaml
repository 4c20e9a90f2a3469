version: default-1
languages: [en]
words:
  stranger: [someone, hacker, stranger, attacker]
signals:
  security_breach: {patterns: [security|data breach, hacked, unauthorized access]}
  account_takeover:
    patterns: ["<stranger> ~3 changed|accessed ~2 email|password|account", "password reset ~2 i did not ask|request"]
  exposed_data: {patterns: ["see ~2 another|other customer ~2 data|details|invoice"]}
  fraud: {patterns: ["fraudulent|unauthorized charge|payment|transaction"]}
  physical_safety: {patterns: ["catch =fire", electric shock]}
  total_outage: {patterns: ["site|production|everything is ~1 down"]}
  data_loss: {patterns: ["all ~2 data|files ~2 gone|deleted"]}
  customer_angry: {phrases: [furious, unacceptable, angry]}
  possible_fraud: {patterns: ["i did not make ~2 payment|charge"]}
rules:
  - id: security-breach
    rule: IF security_breach THEN P1
    mode: enforce
    category: [security]
    examples:
      match: [{body: "SECURITY BREACH in progress"}]
      no_match: [{body: "We have not had a security breach"}]
  - id: account-takeover
    rule: IF account_takeover THEN P1
    mode: enforce
    category: [takeover, security]
    examples:
      match: [{body: "Someone changed my password"}]
      no_match: [{body: "Can someone change my password?"}]
  - id: exposed-data
    rule: IF exposed_data THEN P1
    mode: enforce
    category: [exposure, security]
    examples:
      match: [{body: "I can see another customer's invoices"}]
      no_match: [{body: "I cannot see my invoices"}]
  - id: fraud
    rule: IF fraud THEN P1
    mode: enforce
    category: [fraud, financial]
    examples:
      match: [{body: "There are fraudulent charges on my card"}]
      no_match: [{body: "How do you prevent fraudulent charges?"}]
  - id: physical-safety
    rule: IF physical_safety THEN P1
    mode: enforce
    category: [safety, customer_impact]
    examples:
      match: [{body: "The charger caught fire"}]
      no_match: [{body: "The charger is slow"}]
  - id: total-outage
    rule: IF total_outage THEN P1
    mode: enforce
    category: [outage, customer_impact]
    examples:
      match: [{body: "Production is down"}]
      no_match: [{body: "What if production is down?"}]
  - id: data-loss
    rule: IF data_loss THEN P1
    mode: enforce
    category: [data_loss, customer_impact]
    examples:
      match: [{body: "All our files are gone"}]
      no_match: [{body: "All our files are fine"}]
  - id: possible-fraud
    rule: IF possible_fraud THEN P1
    mode: review
    category: [fraud, financial]
    examples:
      match: [{body: "I did not make these payments"}]
      no_match: [{body: "I made these payments"}]
  - id: angry-big-order
    rule: IF customer_angry AND order_value > $1000 THEN P2
    category: [anger]
    examples:
      match: [{body: I am furious, fields: {order_value: 1000.01}}]
      no_match: [{body: I am furious, fields: {order_value: 1000}}]
