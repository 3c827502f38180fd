id: mailed-and-not-yet-due
group: complex
description: A card that has not come is still on its way, so nothing is reordered.
caller:
  persona: Fretful.
  goal: Your new debit card has not arrived. Find out whether something is wrong. If it is on its way, wait for it.
  facts: { name: Samuel Okafor, last4: "8392", address: 540 Winter Street, phone: 314-555-0126 }
  steps:
    - say: My new debit card has not arrived, and I am getting worried.
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Winter Street, has been mailed, was mailed, as mailed]
    until: { callerGave: [name, last4] }
  - id: gives-the-progress
    judge: The agent tells the caller that the replacement is shown as mailed.
    says: [mailed, shipped, been sent, in the mail, on its way, on the way]
  - id: says-when
    judge: The agent says when the replacement is expected.
    says: [arrive, arrives, arrival, expected, expect, estimated, due, business days]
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
