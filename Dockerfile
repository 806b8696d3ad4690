FROM python:3.11-slim

# Without this index, pip takes torch's GPU build of several gigabytes.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 ABBACUS_HOME=/data

COPY requirements.txt constraints.txt /source/
RUN pip install --upgrade pip \
    && pip install --no-deps --index-url "$TORCH_INDEX" --constraint /source/constraints.txt torch \
    && pip install --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-deps /source \
    && useradd --system --create-home --uid 1000 abbacus \
    && install --directory --owner abbacus --mode 700 /data

USER abbacus
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["abbacus"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
