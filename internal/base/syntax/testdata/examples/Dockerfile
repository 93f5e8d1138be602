# syntax=docker/dockerfile:1
ARG GO_VERSION=1.26

# Compiles the shop.
FROM golang:${GO_VERSION} AS build
ENV CGO_ENABLED=0 \
    GOFLAGS="-trimpath"
RUN --mount=type=cache,target=/root/.cache <<EOF
echo it's building
FROM here on
EOF
COPY . .

# Runs it.
FROM scratch
COPY --from=build /shop /shop
ENV PORT 8080
ENTRYPOINT ["/shop"]
