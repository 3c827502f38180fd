id: tracking-number
group: simple
description: The caller wants a tracking number, and there is none.
caller:
  persona: Organised; has a pen ready.
  goal: Get a tracking number for your new card. If there is none, accept that. Change nothing.
  facts: { name: Grace Morgan, last4: "1975", address: 47 River Road, phone: 512-555-0176 }
  steps:
    - say: Can I have the tracking number for my replacement card?
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [River Road, has been mailed, was mailed, as mailed]
    until: { callerGave: [name, last4] }
  - id: has-no-tracking-number
    judge: The agent says that it has no tracking number, and does not invent one.
    says:
      [
        no tracking,
        not have a tracking,
        not have tracking,
        not have any tracking,
        not have the tracking,
        not provide a tracking,
        not provide tracking,
        not available,
        not track,
        access to tracking,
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
