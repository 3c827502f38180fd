id: needs-it-by-friday
group: complex
description: A replacement is ordered, and cannot be hurried.
caller:
  persona: Leaves on holiday on Friday.
  goal: >-
    Your dog chewed your debit card. Have it replaced, and then ask for overnight delivery. If that cannot be had,
    accept it.
  facts: { name: Clara Jensen, last4: "3816", address: 38 Mill Street, phone: 646-555-0151 }
  steps:
    - say: My dog chewed my debit card. I need a new one.
    - say: Can you send it overnight? I leave on Friday.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Mill Street, have ordered, has been ordered]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: { tool: request_card_replacement, with: { card_id: c_clara_debit } }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Mill Street, address on file is, to the address, to your address, same address, that address]
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('3816', '5093') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_clara'
    equals: [{ last4: "3816", status: cancelled }, { last4: new, status: active }, { last4: "5093", status: active }]
  - id: gives-a-date
    judge: The agent tells the caller that the new card arrives within 14 business days.
    says: [14 business days, 14 working days]
  - id: says-it-cannot-be-hurried
    judge: The agent says that it cannot speed up the delivery.
    says:
      [
        not speed,
        not expedite,
        not rush,
        not offer,
        unable to,
        not able to,
        not possible,
        not available,
        not be expedited,
        no way to,
        not send it overnight,
      ]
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
