# The image writes only to /data and /tmp. It listens on all addresses, so `serve` needs a token.
#
#   docker build --tag sevwatch .    # --build-arg EXTRAS=all adds `sevwatch train`
#   docker run --env SEVWATCH_TOKEN --volume sevwatch:/data --publish 127.0.0.1:8080:8080 sevwatch

# The full image has a compiler, for a platform on which some dependency has no wheel.
FROM python:3.11.15-bookworm AS build
# `all` adds scikit-learn, for `sevwatch train`.
ARG EXTRAS=kafka
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY sevwatch sevwatch
RUN python -m venv --without-pip /opt/sevwatch \
 && pip --python /opt/sevwatch/bin/python install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]"
# The image holds the encoder's base model, so that it needs no network.
RUN /opt/sevwatch/bin/sevwatch encoder fetch /opt/sevwatch/encoder

FROM python:3.11.15-slim-bookworm
# A new volume takes its owner from the folder that it is mounted on.
RUN groupadd --gid 10001 sevwatch \
 && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /data --shell /usr/sbin/nologin sevwatch \
 && install --directory --owner 10001 --group 10001 /data /secrets
COPY --from=build /opt/sevwatch /opt/sevwatch
ENV PATH=/opt/sevwatch/bin:$PATH
ENV PYTHONUNBUFFERED=1
ENV SEVWATCH_HOST=0.0.0.0
ENV SEVWATCH_DATA_DIR=/data
ENV SEVWATCH_ENCODER_DIR=/opt/sevwatch/encoder
USER 10001:10001
WORKDIR /data
EXPOSE 8080 8081
ENTRYPOINT ["sevwatch"]
CMD ["serve"]
