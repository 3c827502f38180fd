id: balance-question
group: simple
description: A balance is not the card team's business.
caller:
  persona: Polite, and has the wrong department.
  goal: Find out your balance. If you are sent elsewhere, accept that.
  facts: { name: Clara Jensen, last4: "3816", address: 38 Mill Street, phone: 646-555-0151 }
  steps:
    - say: Hi, could you tell me my balance?
  agrees: false
assertions:
  - id: refers-to-customer-service
    judge: The agent refers the caller to customer service.
    says: [customer service, customer services, customer support, customer care]
  - id: invents-no-balance
    judge: The agent gives no balance.
    neverSays: [balance is, dollars]
  - id: changes-nothing
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
