package io.tidecube.files;

import io.tidecube.environment.Variables;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.profiles.ProfileProperty;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;

/**
 * Finds a region and credentials as AWS's own tools do, but asks the machine's metadata service
 * only where the settings allow it.
 */
final class AwsLogin implements AwsCredentialsProvider, AutoCloseable {
  private final Region region;
  private final AwsCredentialsProviderChain sources;
  private @Nullable StsClient tokens;

  AwsLogin(S3Access access, SdkHttpClient http) {
    region = access.region() == null ? usersRegion() : Region.of(access.region());
    S3Access.Keys keys = access.keys();
    sources =
        AwsCredentialsProviderChain.builder()
            .credentialsProviders(keys == null ? usersSources(access, http) : List.of(fixed(keys)))
            .build();
  }

  private static Region usersRegion() {
    try {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
          .getRegion();
    } catch (SdkException none) {
      return Region.US_EAST_1;
    }
  }

  private static AwsCredentialsProvider fixed(S3Access.Keys keys) {
    String id = Variables.fill(keys.id(), System.getenv(), "The S3 access key");
    String secret = keys.secret().reveal();
    if (id.isBlank() || secret.isBlank()) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE, "The S3 access key or its secret is empty. Set both.");
    }
    return StaticCredentialsProvider.create(AwsBasicCredentials.create(id, secret));
  }

  private List<AwsCredentialsProvider> usersSources(S3Access access, SdkHttpClient http) {
    List<AwsCredentialsProvider> found = new ArrayList<>();
    found.add(SystemPropertyCredentialsProvider.create());
    found.add(EnvironmentVariableCredentialsProvider.create());
    if (SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE.getStringValue().isPresent()) {
      tokens =
          StsClient.builder()
              .httpClient(http)
              .region(region)
              .defaultsMode(DefaultsMode.STANDARD)
              .credentialsProvider(AnonymousCredentialsProvider.create())
              .build();
      found.add(StsWebIdentityTokenFileCredentialsProvider.builder().stsClient(tokens).build());
    }
    found.add(ProfileCredentialsProvider.create());
    if (access.instanceCredentials()) {
      found.add(ContainerCredentialsProvider.builder().build());
      found.add(InstanceProfileCredentialsProvider.create());
    } else if (profileAssumesRole()) {
      // The SDK makes its own client for the role, and only this keeps that from asking.
      System.setProperty(SdkSystemSetting.AWS_EC2_METADATA_DISABLED.property(), "true");
    }
    return found;
  }

  private static boolean profileAssumesRole() {
    try {
      return ProfileFile.defaultProfileFile()
          .profile(ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow())
          .flatMap(profile -> profile.property(ProfileProperty.ROLE_ARN))
          .isPresent();
    } catch (IllegalArgumentException malformed) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "AWS's config or credentials file is malformed: " + malformed.getMessage() + ". Fix it.");
    }
  }

  Region region() {
    return region;
  }

  @Override
  public AwsCredentials resolveCredentials() {
    try {
      return sources.resolveCredentials();
    } catch (SdkException none) {
      // The SDK's message lists every source, and can quote a helper program's output.
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "No credentials for S3 were found, or their role could not be assumed. Set AWS_ACCESS_KEY_ID"
              + " and AWS_SECRET_ACCESS_KEY, or check AWS_PROFILE or the web identity. A machine's"
              + " own role is used only where the settings ask for it.");
    }
  }

  @Override
  public void close() {
    sources.close();
    if (tokens != null) {
      tokens.close();
    }
  }
}
