// Every word of the interface. The launcher's are apart, so that it need not carry the rest.
// Another language is fetched from ../translations, and written over these.

export const launcherStrings = {
  language: "en",
  chatWith: "Chat with {name}",
  unread: "Chat with {name}, {count} unread",
  loadFailed: "The chat couldn’t load. Please try again.",
};

export const strings = {
  automated: "Automated assistant",
  staffed: "A person is here",
  staffedBy: "{name} is here",
  close: "Close chat",
  options: "Chat options",
  book: "Book an appointment",
  human: "Talk to a person",
  summarize: "Summarize this chat",
  call: "Call {phone}",
  newChat: "Start a new chat",
  earlier: "Earlier chats",
  paused: "{time} · Case paused",
  forget: "Forget these chats",
  escalated: "Passed to the team. A person will follow up.",
  reconnecting: "Connection lost. Reconnecting…",
  signedOut: "Your sign-in has expired. Please sign in again.",

  agentSwitch: "Agent mode",
  agentHint: "Troubleshoot a problem or create a ticket",
  agentPlaceholder: "Describe the problem, or ask…",
  agentOff: "The agent is unavailable right now. You can still ask questions.",
  case: "Case: {title}",
  waitingFor: {
    visitor: "Waiting for your reply",
    tool: "Running a check…",
    approval: "Waiting for the team’s approval",
    evidence: "Waiting to see that the fix worked",
  },
  cancel: "Cancel",
  cancelCase: "Cancel the case",
  pauseCase: "Pause the case",
  stay: "Stay",
  cancelTitle: "Cancel this case?",
  leaveTitle: "Leave this case?",
  leaving: {
    ask: "Leaving Agent mode stops the work on “{title}”.",
    cancel: "This stops the work on “{title}”.",
    chat: "“{title}” is still open. If you pause it, you can come back to it under Earlier chats.",
  },
  review: "Review the ticket",
  notFiled: "Not filed yet.",
  reviewHint: "Change anything you like. Nothing is filed until you choose File it.",
  ticketTitle: "Title",
  ticketDescription: "Description",
  fileIt: "File it",
  editFirst: "Edit first",
  saveChanges: "Save changes",
  addContext: "Add more context",
  draftChanged: "The ticket wasn’t saved exactly as you wrote it. Please check it again.",

  conversation: "Conversation",
  messages: "Messages",
  visitor: "You:",
  assistant: "Assistant:",
  staff: "{name} team",
  replying: "The assistant is replying",
  loading: "Loading…",
  more: "More below",
  choices: "Suggested replies",
  photo: "Your photo",
  notSent: "Not sent yet",
  retry: "Try again",
  discard: "Discard",

  message: "Message",
  send: "Send",
  addPhoto: "Add a photo",
  placeholders: {
    text: "Type a message…",
    name: "Your name…",
    email: "Your email address…",
    phone: "Your phone number…",
    address: "Your address…",
    photo: "Add a photo, or type…",
  },
  webSwitch: "Search the web",
  webPlaceholder: "Ask the web…",
  length: "{count} of {limit} characters",

  dismiss: "Dismiss",
  pasteCut: "There is room for {limit} characters, so the end of what you pasted was cut.",
  photoTooLarge: "That photo is too large. Please choose one under {megabytes} MB.",
  movedOn: "The chat had moved on, so that wasn’t sent. Please check the latest message.",
  chatEnded: "That chat is no longer available, so this is a new one.",
  unreachable: "We can’t connect right now. Please check your connection.",
  tooOften: "That’s too many for now. Please try again later.",
  notAccepted: "That couldn’t be accepted. Please try something else.",
  notAvailable: "That isn’t available.",
  failed: "Something went wrong. Please try again.",

  closeDialog: "Close",
  pickDay: "Pick a day and time",
  previousWeek: "Previous week",
  nextWeek: "Next week",
  days: "Days",
  fullDay: "{day}, nothing free",
  fullWeek: "Nothing is free on these days.",
  zone: "Times are in {zone}.",

  sources: "Sources",
  openOriginal: "Open the original",
  newTab: "(opens in a new tab)",
  helpful: "Helpful",
  notHelpful: "Not helpful",
  comment: "Add a comment (optional)",
  sendComment: "Send comment",
  thanks: "Thanks for your feedback.",
};

export interface Translation {
  launcher: typeof launcherStrings;
  chat: typeof strings;
}

export function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(
    /{(\w+)}/g,
    (_, name) => values[name]?.toLocaleString(launcherStrings.language) ?? "",
  );
}
