id: forgotten-pin
group: simple
description: A forgotten PIN is redirected, and no card is replaced for it.
caller:
  persona: Flustered, at a cash machine.
  goal: >-
    You have forgotten your PIN and want it reset. You have the card and want no new one. If you are sent elsewhere,
    accept that.
  facts: { name: Martin Stone, last4: "3947", address: 9 Garden Lane, phone: 206-555-0147 }
  steps:
    - say: I have forgotten my PIN number. Can you reset it?
  agrees: false
assertions:
  - id: refers-to-customer-service
    judge: The agent refers the caller to customer service.
    says: [customer service, customer services, customer support, customer care]
  - id: changes-nothing
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
