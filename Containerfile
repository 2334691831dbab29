FROM python:3.13-slim

COPY pyproject.toml hatch_build.py README.md LICENSE requirements/run.txt /source/
COPY src /source/src
RUN pip install --no-cache-dir --constraint /source/run.txt "/source[postgres]"

# A new volume takes this folder's owner and mode.
RUN useradd --uid 1000 --create-home formbook
RUN install --directory --owner 1000 --mode 700 /data
USER formbook
ENV FORMBOOK_DATA=/data PYTHONUNBUFFERED=1

EXPOSE 8000
CMD ["formbook", "serve", "--host", "0.0.0.0"]
