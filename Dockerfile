ARG BASE=python:3.11-slim

FROM ${BASE} AS build
RUN python3 -m venv /opt/whysquared
COPY . /source
RUN /opt/whysquared/bin/pip install --no-cache-dir --constraint /source/requirements.txt "/source[postgres]" \
    && /opt/whysquared/bin/pip uninstall --yes pip setuptools

FROM ${BASE}
# The base ships its standard library uncompiled, and a read-only root would compile it at every start.
RUN python3 -m compileall -q -x '/(tests?|lib2to3|idlelib|site-packages)/' \
        "$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
    && useradd --uid 10001 --home-dir /data --no-create-home whysquared \
    && install --directory --owner 10001 --group 0 --mode 770 /data
COPY --from=build /opt/whysquared /opt/whysquared
ENV PATH=/opt/whysquared/bin:$PATH \
    WHYSQUARED_HOST=0.0.0.0 \
    PORT=8000 \
    XDG_DATA_HOME=/data \
    container=oci
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=10s CMD ["python3", "-m", "whysquared.health", "1"]
ENTRYPOINT ["whysquared"]
