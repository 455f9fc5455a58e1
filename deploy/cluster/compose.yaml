# Three NATS servers and two shards of two replicas. docs/cluster.md says how to make the secrets.
name: tablesalt-cluster

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-nats: &nats
  <<: *confined
  image: nats:2.12
  command: [--config, /etc/nats/nats.conf]
  configs: [{ source: nats, target: /etc/nats/nats.conf }]

x-nats-environment: &nats-environment
  # NATS reads a variable as it reads its config, hence the inner quotes.
  NATS_PASSWORD: '"${NATS_PASSWORD:?see docs/cluster.md}"'
  NATS_ROUTES: >-
    ["nats://route:${NATS_PASSWORD}@nats1:6222", "nats://route:${NATS_PASSWORD}@nats2:6222",
    "nats://route:${NATS_PASSWORD}@nats3:6222"]

x-node: &node
  <<: *confined
  build: ../..
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 1m
  depends_on: [nats1, nats2, nats3]
  environment:
    TABLESALT_ADMIN_TOKEN: ${TABLESALT_ADMIN_TOKEN:?see docs/cluster.md}
    TABLESALT_NATS: >-
      nats://tablesalt:${NATS_PASSWORD}@nats1:4222, nats://tablesalt:${NATS_PASSWORD}@nats2:4222,
      nats://tablesalt:${NATS_PASSWORD}@nats3:4222

services:
  nats1:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats1 }
    volumes: ["nats1:/data"]
  nats2:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats2 }
    volumes: ["nats2:/data"]
  nats3:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats3 }
    volumes: ["nats3:/data"]

  node0:
    <<: *node
    command: [serve, --node=node0, --shard=0/2, "--advertise=http://node0:7258"]
    ports: ["127.0.0.1:7260:7258"]
    volumes: ["node0:/var/lib/tablesalt"]
  node1:
    <<: *node
    command: [serve, --node=node1, --shard=1/2, "--advertise=http://node1:7258"]
    ports: ["127.0.0.1:7261:7258"]
    volumes: ["node1:/var/lib/tablesalt"]
  node2:
    <<: *node
    command: [serve, --node=node2, --shard=0/2, "--advertise=http://node2:7258"]
    ports: ["127.0.0.1:7262:7258"]
    volumes: ["node2:/var/lib/tablesalt"]
  node3:
    <<: *node
    command: [serve, --node=node3, --shard=1/2, "--advertise=http://node3:7258"]
    ports: ["127.0.0.1:7263:7258"]
    volumes: ["node3:/var/lib/tablesalt"]

configs:
  nats:
    file: nats.conf

volumes:
  nats1:
  nats2:
  nats3:
  node0:
  node1:
  node2:
  node3:
