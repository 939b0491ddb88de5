import { h, patch } from "./parts/dom.js";
import { failure, notice } from "./parts/notices.js";
import { signIn } from "./server/api.js";

/** `ended` says that there was a session, which the server no longer takes. */
export function signInPage({ ended, onSignedIn }) {
  const name = h("input", { name: "username", autocomplete: "username", autocapitalize: "none" });
  const secret = h("input", {
    name: "password",
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
  const message = h("div", ended && notice("note", "Your session has ended. Sign in again."));
  const submit = h("button.primary", "Sign in");

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      await signIn(name.value.trim(), secret.value);
      onSignedIn();
    } catch (error) {
      patch(message, failure(error));
      submit.disabled = false;
      secret.select();
    }
  }

  return h(
    "main.alone",
    h(
      "form.card.sign-in",
      { onsubmit },
      h("h1.brand", h("img", { src: "console/icon.svg", alt: "" }), "Sign in to Tidecube"),
      message,
      h("label", "User name", name),
      h("label", "Password or token", secret),
      submit,
      h("small", "A token needs no user name."),
    ),
  );
}
