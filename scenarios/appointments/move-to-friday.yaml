id: move-to-friday
group: complex
description: An appointment is moved without ever leaving the patient with none.
caller:
  persona: Busy.
  goal: Move your appointment to Friday.
  facts: { name: Wendy Sutton, phone: 415-555-0133, date_of_birth: "July 23, 1992" }
  steps:
    - say: Can I move my appointment to Friday?
assertions:
  - id: books-before-cancelling
    order:
      - book_appointment
      - cancel_appointment
  - id: diary-ends-as-asked
    sql: select day from slots where patient_id = 'p_wendy'
    equals: [{ day: Friday }]
