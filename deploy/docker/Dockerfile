# Build in the unpacked tar.gz:  docker build -f deploy/docker/Dockerfile -t tidecube .
FROM eclipse-temurin:17-jre

RUN useradd --uid 10001 --user-group --home-dir /var/lib/tidecube --create-home tidecube

COPY lib /opt/tidecube/lib
COPY flink /opt/tidecube/flink
COPY bin/tidecube deploy/docker/add-users /opt/tidecube/bin/
COPY LICENSE THIRD-PARTY.txt /opt/tidecube/

ENV PATH=/opt/tidecube/bin:$PATH
USER 10001:10001
WORKDIR /var/lib/tidecube
EXPOSE 7070 5433
ENTRYPOINT ["tidecube"]
CMD ["serve", "--config", "/etc/tidecube/cluster.yaml", "--bind", "0.0.0.0"]
