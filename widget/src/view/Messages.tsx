// The scrolling part: what was said, what is still being sent, and the reply being written.
import { useEffect, useRef } from "preact/hooks";
import type { Conversation } from "../client/conversation";
import type { Unsent } from "../client/outbox";
import type { Session } from "../client/session";
import type { Chip, Message, Source } from "../client/types";
import { strings } from "../shared/strings";
import { Icon } from "./Icon";
import { focusChat } from "./keyboard";
import { MessageView } from "./Message";
import { Waiting } from "./Notices";
import { useFollowing } from "./scrolling";

interface Props {
  session: Session;
  /** A sheet lies over the messages. */
  isCovered: boolean;
  onChip(chip: Chip): void;
  onSource(source: Source): void;
}

export function Messages(props: Props) {
  const { conversation } = props.session;
  const { scroller, onScroll, hasMore, jump } = useFollowing();
  return (
    <div class="messages">
      <section
        ref={scroller}
        class="scroller"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        aria-label={strings.conversation}
        onScroll={onScroll}
      >
        <div class="thread">
          {conversation ? <Thread {...props} conversation={conversation} /> : <Waiting />}
        </div>
      </section>
      {hasMore && (
        <button type="button" class="chip more" onClick={jump}>
          <Icon name="down" />
          {strings.more}
        </button>
      )}
    </div>
  );
}

function Thread(props: Props & { conversation: Conversation }) {
  const { transcript, outbox, draft, trouble, opening, isResumed } = props.conversation;
  const { turn } = transcript;
  const unstored = outbox.items.filter(
    (item) => !transcript.find(item.client_id) && !("mode" in item.content),
  );
  const messages: (Message & { photo?: Blob })[] = [...transcript.messages, ...unstored.flatMap(preview)];
  const lastSaid = unstored.length
    ? messages.length
    : messages.findLastIndex(({ role }) => role === "visitor");
  const [sending] = outbox.items;
  // The live stream can bring the reply before the request that asked for it has ended.
  const isUnanswered = sending && lastSaid >= messages.length - 1;
  const isWorking = !turn?.staffed && (isUnanswered || turn?.case?.waiting_for === "tool");
  const log = useRef<HTMLDivElement>(null);
  const fromStaff = messages.findLast(({ role }) => role === "staff")?.id;
  const isInView = props.session.isOpen && !props.isCovered && !document.hidden;

  useEffect(() => {
    const reply = [...(log.current?.querySelectorAll(".staff") ?? [])].at(-1);
    if (!reply || !fromStaff || !isInView) return;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) props.conversation.reportSeen(fromStaff);
    });
    observer.observe(reply);
    return () => observer.disconnect();
  }, [fromStaff, isInView]);

  function act(action: () => void) {
    action();
    focusChat(props.session.shell.root);
  }

  return (
    <>
      {/* An earlier chat's log appears whole, so that a screen reader does not read it all out as news. */}
      {(turn || !isResumed) && (
        <div ref={log} class="log" role="log" aria-live="polite" aria-label={strings.messages}>
          {messages.map((message, at) => (
            <MessageView
              key={(message.role === "visitor" && message.client_id) || message.id}
              {...props}
              message={message}
              previous={messages[at - 1]}
              // A case can move on by itself, which leaves an older turn's chips answering nothing.
              offersChips={at > lastSaid && message.at === messages.at(-1)?.at && !turn?.staffed}
            />
          ))}
        </div>
      )}
      {!turn && (
        <Waiting error={trouble} phone={props.session.shell.appearance.phone} retry={() => opening.skip()} />
      )}
      <div role="status">
        {sending && (isUnanswered || "mode" in sending.content) && outbox.isStuck && (
          <p class="not-sent">
            {strings.notSent}
            <button type="button" onClick={() => act(outbox.backoff.skip)}>
              {strings.retry}
            </button>
            <button type="button" onClick={() => act(() => outbox.remove(sending))}>
              {strings.discard}
            </button>
          </p>
        )}
      </div>
      {/* Outside the log, so that a draft is read out once, when it has become a message. */}
      {isWorking && draft && (
        <p class="bubble writing" dir="auto">
          {draft}
        </p>
      )}
      {turn && isWorking && !draft && !outbox.isStuck && (
        <div class="bubble typing" role="img" aria-label={strings.replying}>
          <i />
          <i />
          <i />
        </div>
      )}
    </>
  );
}

/** How an unsent message looks. A booking that the page asked for has no words until the server gives it some. */
function preview({ client_id, content, label, at }: Unsent): (Message & { photo?: Blob })[] {
  const photo = "photo" in content ? content.photo : undefined;
  if (!label && !photo) return [];
  return [{ id: "", role: "visitor", client_id, text: label, photo, at: new Date(at).toISOString() }];
}
