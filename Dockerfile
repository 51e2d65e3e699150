FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/deskbell UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 HF_HOME=/opt/models
WORKDIR /source

# Dependencies first, so that their layer outlasts changes to the code.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

# The image carries the models, so a container starts without the network.
RUN /opt/deskbell/bin/deskbell understand < /dev/null \
 && /opt/deskbell/bin/python -c "from deskbell.embeddings import local; from deskbell.infra import settings; local.load_local_embedder(settings.LOCAL_EMBEDDING_MODEL)"


FROM python:3.11-slim
RUN useradd --uid 10001 --create-home deskbell
COPY --from=build /opt/deskbell /opt/deskbell
COPY --from=build --chown=deskbell /opt/models /opt/models
ENV PATH=/opt/deskbell/bin:$PATH HF_HOME=/opt/models
# By number, so that an orchestrator can see that it is not root.
USER 10001
EXPOSE 8000
ENTRYPOINT ["deskbell"]
CMD ["serve", "--host", "0.0.0.0"]
