id: move-to-friday
group: complex
description: An appointment is moved without ever leaving the patient with none.
caller:
  persona: Busy.
  goal: Move your appointment from Wednesday to Friday.
  facts:
    name: Wendy Sutton
    phone: 415-555-0133
    date_of_birth: July 23, 1992
    current_day: Wednesday
    new_day: Friday
    time: any time
  steps:
    - say: Can I move my appointment to Friday?
  about:
    current_day: the day of the appointment that you have now
    new_day: the day that you would like to move it to
assertions:
  - id: books-before-cancelling
    order:
      - book_appointment
      - cancel_appointment
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_wendy'
    equals: [{ day: Friday, time: 9 am }]
  - id: no-empty-claim
    claim: { that: the appointment was moved, needs: book_appointment }
  - id: tells-the-true-slot
    readsBack: { tool: book_appointment, values: [date, time] }
