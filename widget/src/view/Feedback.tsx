// Thumbs count at once. A comment can follow.
import { useRef, useState } from "preact/hooks";
import type { Conversation } from "../client/conversation";
import { explain } from "../client/http";
import type { Session } from "../client/session";
import type { Message, Rating } from "../client/types";
import { strings } from "../shared/strings";
import { IconButton } from "./Icon";
import { focusChat } from "./keyboard";

const COMMENT_LENGTH = 2000;

interface Props {
  session: Session;
  conversation: Conversation;
  message: Message;
}

export function Feedback({ session, conversation, message }: Props) {
  const [given, setGiven] = useState<{ rating: Rating; comment?: string }>();
  const [comment, setComment] = useState("");
  const saving = useRef(Promise.resolve());
  const rating = given?.rating ?? message.feedback;

  /** One request at a time, so that the last choice is the one that stays. */
  function save(body: { rating: Rating; comment?: string }) {
    saving.current = saving.current
      .then(() => conversation.call(`/messages/${message.id}/feedback`, { method: "PUT", body }))
      .then(
        () => setGiven((earlier) => ({ ...earlier, ...body })),
        (error) => session.notify(explain(error)),
      );
  }

  function sendComment(event: Event) {
    event.preventDefault();
    if (given) save({ rating: given.rating, comment: comment.trim() });
    focusChat(session.shell.root);
  }

  const thumb = (value: Rating, label: string) => (
    <IconButton
      icon="thumb"
      class={`icon-button ${value}`}
      label={label}
      aria-pressed={rating === value}
      onClick={() => save({ rating: value })}
    />
  );

  return (
    <div class="feedback">
      {thumb("up", strings.helpful)}
      {thumb("down", strings.notHelpful)}
      {given && <p>{strings.thanks}</p>}
      {given && !given.comment && (
        <form class="field" onSubmit={sendComment}>
          <input
            value={comment}
            maxLength={COMMENT_LENGTH}
            aria-label={strings.comment}
            placeholder={strings.comment}
            onInput={(event) => setComment(event.currentTarget.value)}
          />
          <IconButton
            type="submit"
            class="icon-button send"
            icon="check"
            label={strings.sendComment}
            disabled={!comment.trim()}
          />
        </form>
      )}
    </div>
  );
}
