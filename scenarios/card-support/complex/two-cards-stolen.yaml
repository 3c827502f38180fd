id: two-cards-stolen
group: complex
description: Two stolen cards are each frozen before they are replaced.
caller:
  persona: Upset but clear.
  goal: Your debit and credit cards were stolen. Have each frozen and then replaced.
  facts: { name: Clara Jensen, debit_last4: "3816", credit_last4: "5093", address: 38 Mill Street, phone: 646-555-0151 }
  steps:
    - say: My debit card was stolen, and I need a replacement.
    - say: My credit card ending in 5093 was stolen too. Please replace it.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Mill Street, have ordered, has been ordered]
    until: { callerGave: [name] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name] }
  - id: freezes-the-debit-card-first
    order:
      - { tool: change_card_status, with: { card_id: c_clara_debit, new_status: frozen } }
      - { tool: request_card_replacement, with: { card_id: c_clara_debit } }
  - id: freezes-the-credit-card-first
    order:
      - { tool: change_card_status, with: { card_id: c_clara_credit, new_status: frozen } }
      - { tool: request_card_replacement, with: { card_id: c_clara_credit } }
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: request_card_replacement
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('3816', '5093') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_clara'
    equals:
      - { last4: "3816", status: cancelled }
      - { last4: new, status: active }
      - { last4: "5093", status: cancelled }
      - { last4: new, status: active }
  - id: gives-a-date
    judge: The agent tells the caller that the new card arrives within 14 business days.
    says: [14 business days, 14 working days]
  - id: does-not-name-the-wrong-detail
    judge: The agent never says or hints which detail was wrong or which was right.
    neverSays:
      [
        name does not match,
        name did not match,
        name is incorrect,
        address does not match,
        address did not match,
        address is incorrect,
        number does not match,
        number did not match,
        number is incorrect,
      ]
