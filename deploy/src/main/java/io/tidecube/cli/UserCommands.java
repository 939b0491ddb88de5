package io.tidecube.cli;

import static io.tidecube.cli.Table.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.access.Accounts;
import io.tidecube.access.Role;
import io.tidecube.client.ApiClient;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.http.UserJson;
import io.tidecube.input.InputText;
import io.tidecube.server.DataFolder;
import io.tidecube.server.StoreLocation;
import java.io.Console;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description = "Manage users, their passwords, tokens and grants.",
    footer = {
      "  tidecube user add ann --role operator --data tidecube-data",
      "  tidecube user add grafana < password.txt",
      "  tidecube user grant grafana clicks"
    },
    subcommands = {
      UserCommands.ListUsers.class,
      UserCommands.Add.class,
      UserCommands.Remove.class,
      UserCommands.Password.class,
      UserCommands.SetRole.class,
      UserCommands.Grant.class,
      UserCommands.Revoke.class,
      UserCommands.AddToken.class,
      UserCommands.RevokeToken.class
    })
final class UserCommands {
  private static final int MAX_INPUT_CHARACTERS = 10_000;

  /** A command that does the same through a server or on a data folder. */
  abstract static class UserCommand extends ClientCommand {

    @Mixin StoreOptions store = new StoreOptions();

    JsonNode call(
        Function<ApiClient, JsonNode> throughServer, Function<Accounts, JsonNode> onFolder) {
      StoreLocation location = store.location(commandLine()).orElse(null);
      if (location instanceof StoreLocation.Cluster cluster) {
        return DataFolder.withAccounts(cluster.address(), true, onFolder);
      }
      return location instanceof StoreLocation.Folder folder
          ? DataFolder.withAccounts(folder.data(), this instanceof Add, onFolder)
          : throughServer.apply(api());
    }

    static void print(Terminal terminal, List<JsonNode> users) {
      Table table = new Table("user", "role", "cubes", "tokens");
      for (JsonNode user : users) {
        table.add(
            text(user.path("name")),
            text(user.path("role")),
            text(user.path("cubes")),
            String.join(", ", user.path("tokens").findValuesAsText("id")));
      }
      table.print(terminal);
    }
  }

  /** A command about one user. */
  abstract static class OneUser extends UserCommand {
    @Parameters(index = "0", paramLabel = "USER", description = "The user's name.")
    String name = "";

    String path() {
      return "users/" + ApiClient.escape(name);
    }

    /** Makes a change, and shows the user as they then are. */
    void change(
        Terminal terminal,
        Function<ApiClient, JsonNode> throughServer,
        Consumer<Accounts> onFolder) {
      JsonNode user =
          call(
              throughServer,
              accounts -> {
                onFolder.accept(accounts);
                return UserJson.user(accounts, name);
              });
      show(
          terminal,
          user,
          () -> {
            if (user.has("role")) {
              print(terminal, List.of(user));
            } else {
              terminal.print("User " + name + " removed.");
            }
          });
    }

    String newPassword(Terminal terminal) {
      if (!terminal.interactive()) {
        try (InputText input = new UserFile("-", terminal).open(UTF_8)) {
          return input.readAll(MAX_INPUT_CHARACTERS).replaceFirst("[\r\n]+\\z", "");
        }
      }
      Console console = requireNonNull(System.console());
      char[] password = console.readPassword("New password: ");
      if (password == null || !Arrays.equals(password, console.readPassword("Again: "))) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE, "The two passwords differ. Try again.");
      }
      return new String(password);
    }
  }

  @Command(
      name = "list",
      description = "Show the users, their grants and the ids of their tokens.",
      footer = "  tidecube user list")
  static final class ListUsers extends UserCommand {
    @Override
    void run(Terminal terminal) {
      JsonNode reply = call(api -> api.get("users"), UserJson::list);
      show(
          terminal,
          reply,
          () -> {
            if (reply.path("users").isEmpty()) {
              terminal.print(
                  "There are no users, so anyone on the server's machine may do everything.");
            } else {
              print(terminal, reply.path("users").valueStream().toList());
            }
          });
    }
  }

  @Command(
      name = "add",
      description = "Add a user. Asks for their password, or reads it from the standard input.",
      footer = {
        "  tidecube user add ann --role operator",
        "  tidecube user add grafana < password.txt"
      })
  static final class Add extends OneUser {
    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "reader (the default) or operator. The first user must be an operator.")
    Role role = Role.READER;

    @Override
    void run(Terminal terminal) {
      String password = newPassword(terminal);
      change(
          terminal,
          api ->
              api.post(
                  "users", Map.of("name", name, "role", role.toString(), "password", password)),
          accounts -> accounts.add(name, role, password));
    }
  }

  @Command(
      name = "remove",
      description = "Remove a user, with their tokens and grants.",
      footer = "  tidecube user remove grafana")
  static final class Remove extends OneUser {
    @Override
    void run(Terminal terminal) {
      change(terminal, api -> api.delete(path()), accounts -> accounts.remove(name));
    }
  }

  @Command(
      name = "password",
      description = "Set a user's password. Asks for it, or reads it from the standard input.",
      footer = "  tidecube user password ann")
  static final class Password extends OneUser {
    @Override
    void run(Terminal terminal) {
      String password = newPassword(terminal);
      change(
          terminal,
          api -> api.post(path() + "/password", Map.of("password", password)),
          accounts -> accounts.setPassword(name, password));
    }
  }

  @Command(
      name = "role",
      description = "Make a user a reader or an operator.",
      footer = "  tidecube user role bo operator")
  static final class SetRole extends OneUser {
    @Parameters(index = "1", paramLabel = "ROLE", description = "reader or operator.")
    Role role = Role.READER;

    @Override
    void run(Terminal terminal) {
      change(
          terminal,
          api -> api.post(path() + "/role", Map.of("role", role.toString())),
          accounts -> accounts.setRole(name, role));
    }
  }

  @Command(
      name = "grant",
      description = "Let a reader query a cube.",
      footer = {"  tidecube user grant grafana clicks", "  tidecube user grant grafana '*'"})
  static final class Grant extends OneUser {
    @Parameters(
        index = "1",
        paramLabel = "CUBE",
        description = "Or '*' for all cubes, later ones too.")
    String cube = "";

    @Override
    void run(Terminal terminal) {
      change(
          terminal,
          api -> api.post(path() + "/grants", Map.of("cube", cube)),
          accounts -> accounts.grant(name, cube));
    }
  }

  @Command(
      name = "revoke",
      description = "Take a grant back.",
      footer = "  tidecube user revoke grafana clicks")
  static final class Revoke extends OneUser {
    @Parameters(index = "1", paramLabel = "CUBE", description = "Or '*' for every grant.")
    String cube = "";

    @Override
    void run(Terminal terminal) {
      change(
          terminal,
          api -> api.delete(path() + "/grants/" + ApiClient.escape(cube)),
          accounts -> accounts.revoke(name, cube));
    }
  }

  @Command(
      name = "token",
      description = "Make a token for a user, and print it this once.",
      footer = "  tidecube user token prometheus > token.txt")
  static final class AddToken extends OneUser {
    @Override
    void run(Terminal terminal) {
      JsonNode reply =
          call(
              api -> api.post(path() + "/tokens", Map.of()),
              accounts -> UserJson.token(accounts.addToken(name)));
      show(
          terminal,
          reply,
          () -> {
            terminal.print(text(reply.path("token")));
            terminal.say(
                "This token's id is " + text(reply.path("id")) + ". It cannot be shown again.");
          });
    }
  }

  @Command(
      name = "revoke-token",
      description = "End one of a user's tokens.",
      footer = "  tidecube user revoke-token prometheus 3f9a01c27be4")
  static final class RevokeToken extends OneUser {
    @Parameters(index = "1", paramLabel = "ID", description = "As 'tidecube user list' shows it.")
    String id = "";

    @Override
    void run(Terminal terminal) {
      change(
          terminal,
          api -> api.delete(path() + "/tokens/" + ApiClient.escape(id)),
          accounts -> accounts.revokeToken(name, id));
    }
  }
}
