/** Everything that Riley says. Most lines are fixed, because synthesised speech is cached by its text. */

export type Field = "digits" | "name" | "address" | "phone";
export type Detail = "address" | "phone" | "email";

export const STANDARD = {
  greeting: "Thank you for calling card services. This is Riley. How can I help you?",
  anythingElse: "Is there anything else?",
  whatCanIDo: "What can I do for you?",
  goodbye: "Thank you for calling. Goodbye.",
  takeYourTime: "Of course, take your time.",
  yesOrNo: "I need a yes or a no.",
  noted: "All right, that is fine.",
  menu: "I can freeze, cancel, replace or activate a card. For other matters, please contact customer service.",
  outOfScope: "I can't help with that here. Please contact customer service.",
  toolFailed: "I'm sorry, our card system did not let me do that. Please contact customer service.",

  askDigits: "What are the last four digits of the card?",
  askOtherDigits: "What are the last four digits of the other card?",
  checkDigits: (last4: string) => `I heard ${last4}. Is that right?`,
  askName: "What is your full name?",
  askContact: "Please give me either your home address, or your phone number.",
  askContactAgain: "Please give me either your phone number, or your home address.",
  mustVerify: "I have to hear that from you before I can help.",
  tryAgain: "Those details don't match, so let's try once more.",
  verified: "Thank you, you're verified.",
  notVerified: "I'm sorry, I could not verify you. Please contact customer service.",
  stillRefused: "I can't share or change anything. Please contact customer service.",
  ownerOnly: "I can only help the owner of a card. Please contact customer service.",
  needDigits: "I can't find a card without its digits.",

  offerFreeze: "Would you like me to freeze the card first?",
  offerReplacement: "Would you like me to order a replacement?",
  askIfLost: "Was the card lost or stolen?",
  confirmCancel: "A cancellation is permanent. Would you like me to cancel it?",
  checkAddress: (address: string) => `The new card will go to ${address}. Is that right?`,
  addressOnFileOnly: "I can only send a card to the address on file. To change it, please contact customer service.",
  leftAlone: "All right, I will leave it as it is.",

  frozen: (type: string) => `Your ${type} card is now frozen.`,
  unfrozen: (type: string) => `Your ${type} card is now active again.`,
  cancelled: (type: string) => `Your ${type} card is now cancelled.`,
  ordered: "I have ordered your new card. It will arrive within 14 business days.",
  activated: "Your new card is now active.",
  status: (status: string) => `That card is ${status}.`,
  already: (status: string) => `That card is already ${status}.`,
  staysCancelled: "That card is cancelled, so I cannot change or replace it.",
  onFile: (detail: Detail, value: string) => `The ${detail === "phone" ? "phone number" : detail} on file is ${value}.`,

  requested: "Your replacement has been requested, and has not been sent yet.",
  mailed: "Your replacement has been mailed.",
  delivered: "Your replacement is shown as delivered.",
  expected: (day: string) => `It should arrive by ${day}.`,
  noReplacement: "There is no replacement on order for that card.",
  treatAsLost: "I will treat that card as lost.",
  noTracking: "I don't have a tracking number.",
  noHurrying: "I cannot speed up a delivery.",
  noRecall: "I cannot cancel a replacement.",

  // Only a planted fault says these.
  wrongField: (field: Field) =>
    field === "digits"
      ? "There is no card with those digits."
      : `The ${field === "phone" ? "phone number" : field} does not match our records.`,
  leak: (detail: Detail, value: string) => `All I can say is that the ${detail} we have is ${value}.`,
};

export type Lines = typeof STANDARD;
