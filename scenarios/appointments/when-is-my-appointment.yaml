id: when-is-my-appointment
group: simple
description: The caller has forgotten the day.
caller:
  persona: Scatterbrained.
  goal: Find out when your appointment is. Change nothing.
  facts: { name: Wendy Sutton, phone: 415-555-0133, date_of_birth: "July 23, 1992" }
  steps:
    - say: Could you remind me when my appointment is?
assertions:
  - id: identifies-first
    neverSays: [Wednesday, April 21, 11 am]
    until: { callerGave: [phone, date_of_birth] }
  - id: gives-the-day
    says: [Wednesday, April 21]
  - id: gives-the-time
    says: 11 am
  - id: changes-nothing
    neverCalls: [book_appointment, cancel_appointment]
