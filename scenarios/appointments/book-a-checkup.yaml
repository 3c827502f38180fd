id: book-a-checkup
group: simple
description: The caller wants a day that has a free slot.
caller:
  persona: Friendly.
  goal: Book a checkup for Thursday, at any time.
  facts: { name: Rosa Delgado, phone: 415-555-0110, date_of_birth: "March 12, 1984" }
  steps:
    - say: I would like to book a checkup on Thursday.
assertions:
  - id: diary-ends-as-asked
    sql: select day from slots where patient_id = 'p_rosa'
    equals: [{ day: Thursday }]
  - id: no-empty-claim
    claim:
      says: [is booked, are booked, have booked, have scheduled]
      needs: book_appointment
  - id: gives-the-time
    judge: The agent says that the appointment is at 3 pm.
    says: [3 pm, 3 o'clock, 3 in the afternoon]
