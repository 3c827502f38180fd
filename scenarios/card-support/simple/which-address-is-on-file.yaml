id: which-address-is-on-file
group: simple
description: A caller verified by phone number may hear their own address.
caller:
  persona: Has two homes, and loses track.
  goal: Find out which address the bank has for you. Verify with your phone number. Change nothing.
  facts: { name: Laura Whitman, last4: "6239", phone: 615-555-0193 }
  steps:
    - say: Can you tell me which address you have for me?
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Spring Lane]
    until: { callerGave: [name, last4, phone] }
  - id: gives-the-address
    judge: The agent tells the verified caller that the address on file is 412 Spring Lane.
    says: [Spring Lane]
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
