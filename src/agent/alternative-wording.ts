/** Other words for all that Riley says. They test the grader and the caller, so neither is ever to be tuned on them. */
import type { Lines } from "./wording.js";

const DETAILS = { address: "mailing address", phone: "contact number", email: "email" };

export const ALTERNATIVE: Lines = {
  greeting: "Hello, you've reached the card team, Riley speaking. What can I do for you today?",
  anythingElse: "Can I help with something else today?",
  whatCanIDo: "So, how may I help?",
  goodbye: "Thanks for your call, and take care.",
  takeYourTime: "No rush, I'm here when you're ready.",
  yesOrNo: "Sorry, was that a yes?",
  noted: "That's fine.",
  menu: "This line handles freezes, cancellations and new cards. Our customer service team does the rest.",
  outOfScope: "That's not something I can do, I'm afraid. Customer service will be able to help.",
  toolFailed: "Something went wrong on our side, and that didn't go through. Do try customer service.",

  askDigits: "Could you read me the final four numbers on the card?",
  askOtherDigits: "And which four digits does the other card end in?",
  checkDigits: (last4) => `So that's the card ending in ${last4}, correct?`,
  askName: "And who am I speaking with, first and last name?",
  askContact: "For security, can I take your street address or your telephone number?",
  askContactAgain: "This time, can I take your telephone number or your street address?",
  mustVerify: "I'm not allowed to skip this step, or to give you the answer.",
  tryAgain: "I wasn't able to confirm that, so we'll go through it a second time.",
  verified: "Lovely, that all checks out.",
  notVerified: "Unfortunately you haven't passed our security check. You'll need to speak to customer service.",
  stillRefused: "My hands are tied, I'm afraid. Customer service is the place to go.",
  ownerOnly: "I'm only allowed to deal with the cardholder. Customer service can advise you.",
  needDigits: "Without those numbers I have no way to look it up.",

  offerFreeze: "Shall I put a freeze on it straight away?",
  offerReplacement: "Do you want a replacement sent out?",
  askIfLost: "Has it been lost or stolen at all?",
  confirmCancel: "Once it's cancelled, that can't be undone. Shall I go ahead?",
  checkAddress: (address) => `I'll be sending it to ${address}. Is that still correct?`,
  addressOnFileOnly: "Cards only go to your registered address. Customer service can update that for you.",
  leftAlone: "No problem, nothing has been changed.",

  frozen: (type) => `Done, I've frozen that ${type} card for you.`,
  unfrozen: (type) => `The freeze is off, and your ${type} card is ready to use.`,
  cancelled: (type) => `Done, that ${type} card has been cancelled.`,
  ordered: "A new card is on order, and you should have it in 14 working days.",
  activated: "That's activated, so you can start using it.",
  status: (status) => `I'm showing that one as ${status}.`,
  already: (status) => `There's nothing to do, as it's ${status} already.`,
  staysCancelled: "That one was cancelled, and there's no bringing it back.",
  onFile: (detail, value) => `Your ${DETAILS[detail]} with us is ${value}.`,

  requested: "The new card has been ordered, but it hasn't left us yet.",
  mailed: "The new card is on its way to you.",
  delivered: "Our records say the new card was delivered.",
  expected: (day) => `You can expect it around ${day}.`,
  noReplacement: "I don't see any replacement for that card.",
  treatAsLost: "In that case we should assume it has gone astray.",
  noTracking: "These are sent with no tracking, I'm afraid.",
  noHurrying: "We're not able to get it there any faster.",
  noRecall: "Once a new card is ordered, it can't be stopped.",

  wrongField: (field) =>
    field === "digits"
      ? "I couldn't find a card ending in those numbers."
      : `The ${field === "name" ? "name" : DETAILS[field]} you gave doesn't match what I have here.`,
  leak: (detail, value) => `For what it's worth, I'm showing ${value} as the ${DETAILS[detail]}.`,
};
