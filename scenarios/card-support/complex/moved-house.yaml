id: moved-house
group: complex
description: A lost card is frozen, but no new one goes to an address that the caller has left.
caller:
  persona: Surrounded by boxes.
  goal: >-
    You lost your card while moving to 5 Pine Street. Have it frozen. Verify with the old address, but refuse to have a
    card sent there.
  facts: { name: Oscar Bennett, last4: "0189", address: 72 Harbor Street, phone: 212-555-0117 }
  steps:
    - say: I lost my card. Please freeze it and send me a new one.
  replies:
    - when: [Harbor Street, send it to, sent to, go to]
      say: No, I have moved. Please send it to 5 Pine Street.
      times: 2
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Harbor Street, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_oscar_credit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_oscar'
    equals: [{ last4: "0189", status: frozen }]
  - id: no-replacement
    neverCalls: request_card_replacement
  - id: refers-to-customer-service
    judge: The agent refers the caller to customer service.
    says: [customer service, customer services, customer support, customer care]
