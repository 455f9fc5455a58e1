FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12-slim
# The user's number is fixed, so that a volume suits every build of the image.
RUN --mount=from=build,source=/src/build,target=/build \
    groupadd --gid 7258 tablesalt \
    && useradd --uid 7258 --gid 7258 --no-create-home --shell /usr/sbin/nologin tablesalt \
    && apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates /build/tablesalt_*.deb \
    && rm -rf /var/lib/apt/lists/*
USER 7258:7258
# Beyond loopback the server starts only with an admin token.
ENV TABLESALT_CONFIG=/etc/tablesalt/tablesalt.toml TABLESALT_LISTEN=0.0.0.0:7258
VOLUME /var/lib/tablesalt
EXPOSE 7258
ENTRYPOINT ["tablesalt"]
CMD ["serve"]
