package io.tidecube.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The scripts ask {@link Suggest} at each Tab, so they never go out of date. */
@Command(
    name = "completion",
    description = "Print a script with which a shell completes commands, options and names.",
    footer = {
      "  eval \"$(tidecube completion bash)\"   # in ~/.bashrc",
      "  eval \"$(tidecube completion zsh)\"    # in ~/.zshrc, after compinit"
    })
final class CompletionCommand extends Subcommand {
  enum Kind {
    BASH,
    ZSH
  }

  /** Bash cuts words at = and :, so the line is cut again, with no expansion. */
  private static final String BASH =
      """
      _tidecube() {
        local line=${COMP_LINE:0:COMP_POINT} program=${1/#\\~\\//$HOME/} words word
        read -ra words <<<"$line"
        [[ $line != *[[:space:]] ]] || words+=('')
        COMPREPLY=()
        while IFS= read -r word; do
          if [[ $word == :files ]]; then compopt -o default; else COMPREPLY+=("${word#*=}"); fi
        done < <("$program" suggest -- "${words[@]:1}" 2>/dev/null </dev/null)
      }
      complete -F _tidecube tidecube""";

  private static final String ZSH =
      """
      _tidecube() {
        local -a found
        found=(${(f)"$(${words[1]/#\\~\\//$HOME/} suggest -- "${(@Q)words[2,CURRENT]}" 2>/dev/null </dev/null)"})
        if [[ $found[1] == :files ]]; then compset -P '--*='; _files; else compadd -- $found; fi
      }
      compdef _tidecube tidecube""";

  @Parameters(paramLabel = "bash|zsh", description = "Your shell.")
  Kind kind = Kind.BASH;

  @Override
  void run(Terminal terminal) {
    String script = kind == Kind.BASH ? BASH : ZSH;
    show(
        terminal,
        JsonNodeFactory.instance.objectNode().put("script", script),
        () -> terminal.print(script));
  }

  @Command(
      name = "suggest",
      hidden = true,
      description = "List what the last word of a command line could become.",
      footer = "  tidecube suggest -- status cl")
  static final class Suggest extends Subcommand {
    @Parameters(paramLabel = "WORDS", arity = "1..*", description = "The last may be empty.")
    List<String> words = List.of();

    @Override
    void run(Terminal terminal) {
      List<String> found = new Suggestions(root(), words).list();
      ObjectNode reply = JsonNodeFactory.instance.objectNode();
      found.forEach(reply.putArray("suggestions")::add);
      show(terminal, reply, () -> found.forEach(terminal::print));
    }
  }
}
