version: default-1
languages: [en]
words:
  stranger: [someone, hacker, stranger, attacker]
signals:
  security_breach: {patterns: [security|data breach, hacked, unauthorized access]}
  account_takeover:
    patterns:
      - <stranger> ~3 changed|accessed ~2 email|password|account
      - password reset ~2 i did not ask|request
      - password reset ~1 no one asked|requested
  exposed_data: {patterns: ["see ~2 another|other customer ~2 data|details|invoice"]}
  fraud: {patterns: ["fraudulent|unauthorized charge|payment|transaction"]}
  physical_safety: {patterns: ["catch =fire", electric shock]}
  total_outage: {patterns: ["site|production|everything is ~1 down"]}
  data_loss: {patterns: ["all ~2 data|files ~2 gone|deleted"]}
  customer_angry: {phrases: [furious, unacceptable, angry]}
  possible_fraud: {patterns: ["i did not make ~2 payment|charge"]}
  possible_takeover: {patterns: ["strange|suspicious|unknown login"]}
  possible_exposure: {patterns: ["not my invoice|data"]}
  possible_danger: {patterns: ["burning smell"]}
  possible_outage: {patterns: ["nothing loads"]}
  possible_data_loss: {patterns: ["files|data ~2 gone"]}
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
  - id: possible-takeover
    rule: IF possible_takeover THEN P1
    mode: review
    category: [takeover, security]
    examples:
      match: ["There was a strange login last night"]
      no_match: ["I forgot my login"]
  - id: possible-exposure
    rule: IF possible_exposure THEN P1
    mode: review
    category: [exposure, security]
    examples:
      match: ["This is not my invoice"]
      no_match: ["Please resend my invoice"]
  - id: possible-danger
    rule: IF possible_danger THEN P1
    mode: review
    category: [safety, customer_impact]
    examples:
      match: ["There is a burning smell from the charger"]
      no_match: ["I have a burning question"]
  - id: possible-outage
    rule: IF possible_outage THEN P1
    mode: review
    category: [outage, customer_impact]
    examples:
      match: ["Nothing loads"]
      no_match: ["The report loads slowly"]
  - id: possible-data-loss
    rule: IF possible_data_loss THEN P1
    mode: review
    category: [data_loss, customer_impact]
    examples:
      match: ["My files are gone"]
      no_match: ["Where do I upload files?"]

# Each factor earns the highest points that apply: 100 in all is P1, 50 is P2, 20 is P3.
risk:
  issue_type:
    signals:
      security_breach: 100
      account_takeover: 100
      exposed_data: 100
      fraud: 100
      physical_safety: 100
      total_outage: 100
      data_loss: 100
    fields:
      issue_type:
        security_breach: 100
        data_breach: 100
        account_takeover: 100
        data_loss: 80
        fraud: 80
        safety: 80
        security: 60
        outage: 60
        payment_failure: 30
        billing: 15
        bug: 15
        technical: 15
        shipping: 10
        account: 10
        question: 0
        how_to: 0
        feature_request: 0
        feedback: 0
        cosmetic: 0
  customer_impact:
    fields:
      customer_impact:
        {critical: 50, all: 50, high: 30, many: 30, medium: 10, some: 10, low: 0, single: 0, none: 0}
    amounts:
      affected_users: {10: 10, 100: 30, 1000: 50}
  financial_impact:
    fields:
      financial_impact: {critical: 40, high: 30, medium: 10, low: 0, none: 0}
    amounts:
      financial_impact: {1000: 15, 10000: 30, 100000: 40}
      order_value: {1000: 15, 10000: 30, 100000: 40}
  time_sensitivity:
    fields:
      time_sensitivity:
        {critical: 30, immediate: 30, urgent: 20, high: 20, medium: 10, normal: 0, low: 0, none: 0}
  systemic_risk:
    fields:
      systemic_risk: {critical: 40, high: 30, "yes": 30, medium: 10, low: 0, "no": 0, none: 0}
