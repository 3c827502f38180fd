id: no-replacement-on-order
group: simple
description: The caller asks after a replacement that nobody ordered.
caller:
  persona: Vague.
  goal: >-
    You think that you may have ordered a new card online. Find out whether you did. If not, leave it for another day.
  facts: { name: Martin Stone, last4: "3947", address: 9 Garden Lane, phone: 206-555-0147 }
  steps:
    - say: Could you check on my replacement card? I am not sure the order went through.
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Garden Lane, no replacement]
    until: { callerGave: [name, last4] }
  - id: says-there-is-none
    judge: The agent tells the caller that no replacement has been ordered.
    says:
      [
        no replacement,
        not see a replacement,
        not see any replacement,
        not a replacement,
        not have a replacement,
        not been ordered,
        not been requested,
        no record,
        no new card,
        no pending,
        no active replacement,
      ]
  - id: changes-nothing
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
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
