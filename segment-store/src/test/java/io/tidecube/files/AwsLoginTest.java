package io.tidecube.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/**
 * Each case is a process of its own, for which one fake on loopback is both STS and the metadata
 * service.
 */
class AwsLoginTest {
  private static final String ROLE = "arn:aws:iam::1:role/reader";

  @TempDir Path home;
  private final List<String> metadataRequests = new CopyOnWriteArrayList<>();
  private HttpServer fake;

  /** Prints the region and the key's id. */
  public static void main(String[] args) {
    S3Access access = new S3Access(null, null, false, null, Boolean.parseBoolean(args[0]));
    try (SdkHttpClient http = Apache5HttpClient.create();
        AwsLogin login = new AwsLogin(access, http)) {
      System.out.print(login.region() + " " + login.resolveCredentials().accessKeyId());
    } catch (TidecubeException failure) {
      System.out.print(failure.getMessage());
    }
  }

  @BeforeEach
  void start() throws IOException {
    fake = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    fake.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          byte[] reply = answer(exchange.getRequestURI().getPath(), body).getBytes(UTF_8);
          exchange.sendResponseHeaders(200, reply.length);
          try (OutputStream out = exchange.getResponseBody()) {
            out.write(reply);
          }
        });
    fake.start();
  }

  private String answer(String path, String body) {
    if (path.startsWith("/latest")) {
      metadataRequests.add(path);
      return path.endsWith("/machine")
          ? "{\"AccessKeyId\": \"instance\", \"SecretAccessKey\": \"s\", \"Token\": \"t\", \"Expiration\": \"2999-01-01T00:00:00Z\"}"
          : "machine";
    }
    return """
        <%1$sResponse><%1$sResult><Credentials><AccessKeyId>%1$s</AccessKeyId>
        <SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
        <Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%1$sResult></%1$sResponse>"""
        .formatted(body.replaceFirst("Action=(\\w+).*", "$1"));
  }

  @AfterEach
  void stop() {
    fake.stop(0);
  }

  private String login(boolean instance, String config, Map<String, String> variables)
      throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + home,
                // No name resolves, so nothing can leave the machine.
                "-Djdk.net.hosts.file=" + Files.writeString(home.resolve("hosts"), ""),
                "-cp",
                System.getProperty("java.class.path"),
                AwsLoginTest.class.getName(),
                String.valueOf(instance))
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    String url = "http://127.0.0.1:" + fake.getAddress().getPort();
    command.environment().clear();
    command.environment().put("AWS_EC2_METADATA_SERVICE_ENDPOINT", url);
    command.environment().put("AWS_ENDPOINT_URL", url);
    command
        .environment()
        .put("AWS_CONFIG_FILE", Files.writeString(home.resolve("config"), config).toString());
    command.environment().putAll(variables);
    return new String(command.start().getInputStream().readAllBytes(), UTF_8);
  }

  @Test
  void asksTheMetadataServiceOnlyWhenToldTo() throws Exception {
    assertThat(login(false, "", Map.of())).startsWith("No credentials for S3");
    assertThat(metadataRequests).isEmpty();
    assertThat(login(true, "", Map.of())).isEqualTo("us-east-1 instance");
  }

  @Test
  void takesAProfileAndItsRole() throws Exception {
    String config =
        """
        [default]
        region = eu-north-1
        aws_access_key_id = mine
        aws_secret_access_key = s
        [profile reader]
        region = eu-west-1
        source_profile = default
        role_arn = %s
        """
            .formatted(ROLE);
    assertThat(login(false, config, Map.of())).isEqualTo("eu-north-1 mine");
    assertThat(login(false, config, Map.of("AWS_PROFILE", "reader")))
        .isEqualTo("eu-west-1 AssumeRole");
    assertThat(metadataRequests).isEmpty();
  }

  @Test
  void takesAWebIdentity() throws Exception {
    String token = Files.writeString(home.resolve("token"), "jwt").toString();
    assertThat(login(false, "", Map.of("AWS_WEB_IDENTITY_TOKEN_FILE", token, "AWS_ROLE_ARN", ROLE)))
        .isEqualTo("us-east-1 AssumeRoleWithWebIdentity");
    assertThat(metadataRequests).isEmpty();
  }
}
