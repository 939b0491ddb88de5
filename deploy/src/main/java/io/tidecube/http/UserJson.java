package io.tidecube.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.access.Accounts;

/** How the API describes users, and so how the commands do when they work on a data folder. */
public final class UserJson {
  private UserJson() {}

  public static ObjectNode list(Accounts accounts) {
    ObjectNode json = Call.JSON.createObjectNode();
    json.putArray("users").addAll(accounts.list().stream().map(UserJson::of).toList());
    return json;
  }

  /** The user as they are now, or a note that they were removed. */
  public static ObjectNode user(Accounts accounts, String name) {
    return accounts.list().stream()
        .filter(account -> account.name().equalsIgnoreCase(name))
        .findFirst()
        .map(UserJson::of)
        .orElseGet(() -> Call.JSON.createObjectNode().put("name", name).put("change", "removed"));
  }

  public static ObjectNode token(Accounts.NewToken token) {
    return Call.JSON.createObjectNode().put("id", token.id()).put("token", token.text());
  }

  private static ObjectNode of(Accounts.Account account) {
    ObjectNode json =
        Call.JSON
            .createObjectNode()
            .put("name", account.name())
            .put("role", account.role().toString());
    account.cubes().forEach(json.putArray("cubes")::add);
    ArrayNode tokens = json.putArray("tokens");
    account
        .tokens()
        .forEach(
            token ->
                tokens
                    .addObject()
                    .put("id", token.id())
                    .put("created", CubeJson.time(token.createdAt())));
    return json;
  }
}
